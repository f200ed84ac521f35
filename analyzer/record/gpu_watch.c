/* The rows get the recording's own clock, and take half the room that nvidia-smi's do. */
#include "analyzer/record/gpu_watch.h"

#include "analyzer/base/app.h"
#include "parsers/text/span.h"

#include <unistd.h>

/* After the first three, in the order of the measures. Every driver knows those of the first line.
 */
#define BASIC_QUERY                                                                                \
    "--query-gpu=index,name,driver_version,utilization.gpu,memory.used,memory.total,temperature."  \
    "gpu"
#define FULL_QUERY                                                                                 \
    BASIC_QUERY ",power.draw,power.limit,clocks.sm,clocks.max.sm,clocks_throttle_reasons.active"

enum {
    CELL_INDEX,
    CELL_NAME,
    CELL_DRIVER,
    CELL_FIRST_MEASURE,
    MOST_CELLS = CELL_FIRST_MEASURE + GPU_REASONS - GPU_UTIL + 1
};

static void launch(GpuWatch *watch) {
    g_autofree char *loop = g_strdup_printf("--loop-ms=%.0f", 1000 * watch->every);
    watch->smi =
        aide_start((const char *[]){"nvidia-smi", watch->asks_less ? BASIC_QUERY : FULL_QUERY,
                                    "--format=csv,noheader,nounits", loop, NULL});
}

GpuWatch gpu_watch_start(double every, Journal *journal) {
    GpuWatch watch = {.every = every, .pending = g_string_new(NULL)};
    launch(&watch);
    if (!watch.smi.pid)
        journal_fact(journal, "missing", "nvidia-smi");
    return watch;
}

static void take_row(GpuWatch *watch, Span row, Journal *journal) {
    Span cells[MOST_CELLS];
    size_t count = span_split(row, ',', cells, MOST_CELLS);
    if (count <= CELL_FIRST_MEASURE || cells[CELL_INDEX].length == 0 ||
        !is_digit(*cells[CELL_INDEX].start))
        return;
    if (!watch->has_rows) {
        journal_fact(journal, "gpu", "%.*s", (int)cells[CELL_NAME].length, cells[CELL_NAME].start);
        journal_fact(journal, "driver", "%.*s", (int)cells[CELL_DRIVER].length,
                     cells[CELL_DRIVER].start);
    }
    watch->has_rows = true;
    Sample sample = sample_blank(NAN, 0);
    for (size_t c = CELL_FIRST_MEASURE; c < count;
         c++) { /* strtod reads the reasons' hexadecimal too */
        if (cells[c].length > 0 && is_digit(*cells[c].start))
            sample.value[GPU_UTIL + c - CELL_FIRST_MEASURE] =
                (float)g_ascii_strtod(cells[c].start, NULL);
    }
    journal_sample(journal, ENTITY_GPU, (long)g_ascii_strtoll(cells[CELL_INDEX].start, NULL, 10),
                   &sample);
}

static void mourn(GpuWatch *watch, Journal *journal) {
    aide_stop(&watch->smi, 0);
    if (!watch->has_rows && !watch->asks_less) {
        watch->asks_less = true;
        launch(watch);
        return;
    }
    journal_fact(journal, "missing",
                 watch->has_rows ? "the later GPU samples" : "a working nvidia-smi");
    app_say("nvidia-smi has stopped; the job goes on without GPU samples");
}

void gpu_watch_collect(GpuWatch *watch, Journal *journal) {
    char bytes[4096];
    gssize got = -1;
    while (watch->smi.pid && (got = read(watch->smi.output, bytes, sizeof bytes)) > 0)
        g_string_append_len(watch->pending, bytes, got);
    const char *end = strrchr(watch->pending->str, '\n');
    Span rows = span_between(watch->pending->str, end ? end + 1 : watch->pending->str);
    size_t taken = rows.length;
    for (Span row; span_next_line(&rows, &row);)
        take_row(watch, row, journal);
    g_string_erase(watch->pending, 0, (gssize)taken);
    if (got == 0)
        mourn(watch, journal);
}

void gpu_watch_stop(GpuWatch *watch) {
    const double patience = 0.5;
    aide_stop(&watch->smi, patience);
    g_string_free(watch->pending, TRUE);
}
