/* Picks the machine, and tells which of its samples belong to the training. */
#include "analyzer/detect/host.h"

Window host_stretch(const Entity *entity, guint i) {
    return (Window){entity_clock(entity, i > 0 ? i - 1 : 0), entity_clock(entity, i)};
}

bool host_is_training(const Host *host, const Entity *entity, guint i) {
    Window stretch = host_stretch(entity, i);
    return !host->is_aligned || (stretch.from >= host->span.from && stretch.to <= host->span.to);
}

double host_mean(const Host *host, Measure measure) {
    const Entity *entity = measure_info(measure)->kind == ENTITY_JOB ? host->job : host->machine;
    Mean mean = {0};
    for (guint i = 0; entity && i < entity_length(entity); i++)
        mean_add(&mean, entity_value(entity, measure, i), host_is_training(host, entity, i));
    return mean_of(mean);
}

Host host_most_telling(const GPtrArray *entities, Window span) {
    Host best = {.span = span};
    double most = NAN;
    for (guint e = 0; e < entities->len; e++) {
        const Entity *job = entities->pdata[e];
        if (job->kind != ENTITY_JOB)
            continue;
        Host host = {job, NULL, job->aligned, span};
        double wait = host_mean(&host, JOB_TRAINER_CPU_WAIT);
        if (!best.job || wait > most) {
            best = host;
            most = wait;
        }
    }
    for (guint e = 0; e < entities->len && !best.machine; e++) {
        const Entity *machine = entities->pdata[e];
        if (machine->kind == ENTITY_MACHINE &&
            (!best.job || g_str_equal(machine->host, best.job->host)))
            best.machine = machine;
    }
    if (best.machine)
        best.is_aligned = best.machine->aligned && (!best.job || best.is_aligned);
    return best;
}
