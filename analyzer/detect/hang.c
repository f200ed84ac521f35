/* A stall that never ended: an error long after the last step, such as a collective's timeout. */
#include "analyzer/detect/detectors.h"

static const double HANG_STEPS = 100; /* saving or shutting down takes fewer steps' time */

/* Only the time of day is known, so a longer silence may be a line from before the last step. */
static const double LONGEST_SILENCE = SECONDS_PER_DAY / 2.0;

/* The first message after the last step; NULL if an evaluation may account for the silence. */
static const Mark *closing_message(const Series *series) {
    const GArray *marks = series->timeline->marks;
    const Mark *message = NULL;
    for (guint m = marks->len; m-- > 0;) {
        const Mark *mark = &g_array_index(marks, Mark, m);
        if (mark->record <= series->at[series->count - 1].record)
            break;
        if (g_str_equal(mark->name, "evaluation"))
            return NULL;
        message = mark->message ? mark : message;
    }
    return message;
}

void detect_hang(const Series *series, Ledger *ledger) {
    const Mark *mark = closing_message(series);
    if (!mark || series->timeline->basis == BASIS_THROUGHPUT)
        return;
    guint last = series->count - 1;
    double silence = SECONDS_PER_DAY - clock_since(mark->time_of_day, series->at[last].clock);
    double least = fmax(HANG_STEPS, (double)GAP_STRIDES * series->stride) * series->pace[last];
    if (!(silence >= least && silence < LONGEST_SILENCE))
        return;
    Pattern *pattern = series_add_pattern(series, PATTERN_STALL, last, last, last);
    pattern_cite(pattern, mark->record, mark->line);
    pattern->figures.announced = mark->name;
    pattern->figures.hang = true;
    pattern->figures.wait_seconds = silence;
    pattern->figures.first_step = series->at[last].step;
    pattern->figures.count = 1;
    ledger_claim_beyond_end(ledger, lost_to(pattern), silence);
}
