/* A stall that never ended: an error long after the last step, such as a collective's timeout. Also
 * a long save at the end of a paste. */
#include "analyzer/detect/detectors.h"

static const double HANG_STEPS = 100; /* saving or shutting down takes fewer steps' time */
static const double HANG_EPOCHS = 10;

/* Only the time of day is known, so a longer silence may be a line from before the last step. */
static const double LONGEST_SILENCE = SECONDS_PER_DAY / 2.0;

/* The first message after the last step, before any restart; NULL if an evaluation may account for
 * the silence. */
static const Mark *closing_message(const Series *series) {
    const GArray *marks = series->timeline->marks;
    const Mark *message = NULL;
    for (guint m = marks->len; m-- > 0;) {
        const Mark *mark = &g_array_index(marks, Mark, m);
        if (mark->record <= series->at[series->count - 1].record)
            break;
        if (g_str_equal(mark->name, "evaluation"))
            return NULL;
        message = mark->message ? mark : g_str_equal(mark->name, "restart") ? NULL : message;
    }
    return message;
}

/* In a paste, whose last line is all that times it. A whole log ends with other work too. */
static const Mark *closing_save(const Series *series) {
    const GArray *marks = series->timeline->marks;
    const Mark *mark = marks->len ? &g_array_index(marks, Mark, marks->len - 1) : NULL;
    return mark && series->count < FEW_INTERVALS && g_str_equal(mark->name, "checkpoint") &&
                   mark->record > series->at[series->count - 1].record &&
                   series_count_heard(series, HEARD_EVALUATION) == 0
               ? mark
               : NULL;
}

void detect_hang(const Series *series, Ledger *ledger) {
    const Mark *message = closing_message(series);
    const Mark *mark = message ? message : closing_save(series);
    if (!mark || series->timeline->basis == BASIS_THROUGHPUT)
        return;
    guint last = series->count - 1;
    double silence = SECONDS_PER_DAY - clock_since(mark->time_of_day, series->at[last].clock);
    double least = fmax(series->timeline->unit == UNIT_EPOCH ? HANG_EPOCHS : HANG_STEPS,
                        (double)GAP_STRIDES * series->stride) *
                   series->pace[last];
    if (!(silence >= least && silence < LONGEST_SILENCE))
        return;
    Pattern *pattern = series_add_pattern(series, PATTERN_STALL, last, last, last);
    pattern_cite(pattern, mark->record, mark->line);
    pattern->figures.announced = mark->name;
    pattern->figures.hang = message != NULL;
    pattern->figures.worst_step = series->at[last].step;
    pattern->figures.healthy_pace = series->pace[last];
    pattern->figures.wait_seconds = silence;
    pattern->figures.first_step = series->at[last].step;
    pattern->figures.count = 1;
    ledger_claim_beyond_end(ledger, lost_to(pattern), silence);
}
