/* The plain nvidia-smi table, printed in a loop, or just its rows of figures. */
#include "parsers/base/limits.h"
#include "parsers/model/facts.h"
#include "parsers/model/telemetry.h"
#include "parsers/text/number.h"

#include <math.h>

enum {
    MOST_WORDS = 16
};

typedef struct {
    int gpu; /* from the row above the figures */
} SmiTable;

static void *start(void) {
    return g_new0(SmiTable, 1);
}

/* The number that ends just before `unit` stands for the `skip`+1st time, or NAN. */
static float figure_before(Span cell, const char *unit, int skip) {
    Span words[MOST_WORDS];
    size_t count = span_split(cell, ' ', words, MOST_WORDS);
    for (size_t i = 0; i < count; i++) {
        Number number;
        const char *end = number_scan(words[i], COMMA_IS_DECIMAL, &number);
        if (end && span_is(span_between(end, span_end(words[i])), unit) && skip-- == 0)
            return (float)number.value;
    }
    return NAN;
}

static void read_name(SmiTable *table, Capture *capture, Span cell, uint32_t line) {
    Span words[MOST_WORDS];
    size_t count = span_split(cell, ' ', words, MOST_WORDS);
    if (count >= 3 && is_digit(words[0].start[0])) {
        table->gpu = (int)fmin(number_in_cell(words[0], COMMA_IS_DECIMAL), LIMIT_GPUS);
        facts_add(capture->facts, "gpu", span_between(words[1].start, span_end(words[count - 2])),
                  line);
    }
}

static void read_versions(Capture *capture, Span banner, uint32_t line) {
    Span words[MOST_WORDS];
    size_t count = span_split(banner, ' ', words, MOST_WORDS);
    for (size_t i = 0; i + 2 < count; i++) {
        if (span_is(words[i], "Driver"))
            facts_add(capture->facts, "driver", words[i + 2], line);
    }
}

static bool take(void *state, Capture *capture, const Record *record) {
    Span cells[MOST_WORDS];
    Stamp stamp;
    size_t count = span_split(record->text, '|', cells, MOST_WORDS);
    if (count < 3) {
        bool rule = span_contains(record->text, "+-----");
        return rule ||
               (record->text.length < 40 && capture_note_time(capture, record->text, &stamp));
    }
    if (span_contains(cells[1], "NVIDIA-SMI"))
        read_versions(capture, cells[1], record->line);
    if (count >= 4 && span_contains(cells[2], ":"))
        read_name(state, capture, cells[1], record->line);
    if (count >= 4 && span_contains(cells[2], "MiB /")) {
        GpuSample sample = gpu_sample_blank();
        capture_note_time(capture, cells[0], &stamp);
        sample.clock = capture->now;
        sample.gpu = ((SmiTable *)state)->gpu;
        sample.value[GPU_TEMPERATURE] = figure_before(cells[1], "C", 0);
        sample.value[GPU_POWER_LIMIT] = figure_before(cells[1], "W", 1);
        sample.value[GPU_POWER] =
            isnan(sample.value[GPU_POWER_LIMIT]) && !span_contains(cells[1], "W /")
                ? NAN
                : figure_before(cells[1], "W", 0);
        sample.value[GPU_MEMORY_USED] = figure_before(cells[2], "MiB", 0);
        sample.value[GPU_MEMORY_TOTAL] = figure_before(cells[2], "MiB", 1);
        sample.value[GPU_UTIL] = figure_before(cells[3], "%", 0);
        if (!isnan(sample.value[GPU_TEMPERATURE]) || !isnan(sample.value[GPU_UTIL]))
            g_array_append_val(capture->telemetry->gpu, sample);
    }
    return cells[0].length == 0 || span_contains(record->text, "MiB /");
}

static void finish(void *state, Capture *capture) {
    capture->format = "nvidia-smi-table";
    g_free(state);
}

const TelemetryReader smi_table_reader = {start, take, finish};
