/* Divides the samples by the pattern's windows, and takes means. */
#include "analyzer/detect/host_evidence.h"

static void weigh_memory(Pattern *pattern, const Entity *trainer, Window span) {
    Mean memory[2] = {0};
    Window range = {INFINITY, -INFINITY};
    double most_rise = 0;
    double before = NAN;
    for (guint i = 0; i < entity_length(trainer); i++) {
        double clock = entity_clock(trainer, i);
        double held = entity_value(trainer, PROCESS_MEMORY, i);
        if (isnan(held) || clock < span.from || clock > span.to)
            continue;
        mean_add(&memory[windows_hold(pattern->slow, clock)], held, 1);
        range = (Window){fmin(range.from, held), fmax(range.to, held)};
        most_rise = fmax(most_rise, held - before);
        before = held;
    }
    pattern->figures.host_memory = mean_of(memory[true]);
    pattern->figures.host_memory_before = mean_of(memory[false]);
    pattern->figures.host_memory_jump =
        range.to > range.from ? most_rise / (range.to - range.from) : NAN;
}

void evidence_from_host(Pattern *pattern, const GPtrArray *entities, Window span) {
    const Entity *trainer = entities_first(entities, ENTITY_PROCESS);
    if (trainer && trainer->aligned && pattern_is(pattern, TRAIT_LASTING))
        weigh_memory(pattern, trainer, span);
}
