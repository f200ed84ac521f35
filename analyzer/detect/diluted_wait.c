/* A wait as each epoch starts, in a log whose lines cover so many steps that it makes no spike.
 * Only the log's own timers can tell it from a validation. */
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/spike_set.h"

static const double NEARLY_EVERY_EPOCH = 0.9;
static const double LEAST_STEPS_WAITED = 2;

/* Beyond the other's pace; 0 unless that is data time. */
static double wait_beyond(const Interval *first, const Interval *other) {
    double wait = first->seconds - interval_pace(other) * first->steps;
    double data = first->data_seconds - (double)other->data_seconds / other->steps * first->steps;
    return wait > fmax(LEAST_STEPS_WAITED * interval_pace(other), 2 * first->resolution) &&
                   data >= MOSTLY_DATA * wait
               ? wait
               : 0;
}

/* The only line of its epoch, with the first step's own time. */
static bool times_only_first_step(const Series *series, guint i) {
    const Interval *at = &series->at[i];
    return at->flags & at[1].flags & STARTS_EPOCH && !(at->flags & STARTS_ATTEMPT) &&
           at->epoch_step <= 1 && at->steps > 1 && at->timer < at->seconds;
}

/* At most: a validation may be in there too. */
static double pace_of_other_steps(const Series *series, guint i) {
    const Interval *at = &series->at[i];
    return times_only_first_step(series, i) ? (at->seconds - at->timer) / (at->steps - 1.0)
                                            : interval_pace(at + 1);
}

static double wait_at(const Series *series, guint i) {
    const Interval *first = &series->at[i];
    double pace = pace_of_other_steps(series, i);
    if (times_only_first_step(series, i)) {
        double wait = first->timer - pace;
        bool is_data = first->data_seconds >= MOSTLY_DATA * wait;
        return wait > (is_data ? 1 : LEAST_STEPS_WAITED) * pace ? wait : 0;
    }
    if (first->flags & STEPS_UNSURE) { /* its seconds hold uncounted steps, but not its data time */
        double data = first->data_seconds - (double)first[1].data_seconds / first[1].steps;
        return data > LEAST_STEPS_WAITED * pace ? data : 0;
    }
    return wait_beyond(first, first + 1);
}

void detect_diluted_wait(const Series *series, Ledger *ledger) {
    if (series->sampled || series->stride == 1 ||
        patterns_find(series->patterns, PATTERN_BOUNDARY) ||
        patterns_find(series->patterns, PATTERN_PERIODIC))
        return;
    g_autoptr(GArray) waits = values_new();
    g_autoptr(GArray) paces = values_new();
    Tally waited = {0};
    guint epochs = 0;
    guint first = 0;
    guint last = 0;
    for (guint i = 1, s = 0; i + 1 < series->count; i++) {
        if (!(series_opens_epoch(series, i) || times_only_first_step(series, i)) ||
            series_spike_at(series, i, &s))
            continue;
        epochs++;
        if (wait_at(series, i) == 0)
            continue;
        values_add(waits, wait_at(series, i));
        values_add(paces, pace_of_other_steps(series, i));
        tally_add(&waited, series, i, wait_at(series, i));
        first = first ? first : i;
        last = i;
    }
    if (waits->len < FEW_INTERVALS || waits->len < NEARLY_EVERY_EPOCH * epochs)
        return;
    Pattern *pattern = series_add_pattern(series, PATTERN_BOUNDARY, first, last, first);
    ledger_claim_pace(ledger, lost_to(pattern), &waited);
    pattern->figures.count = waits->len;
    pattern->figures.wait_seconds = quantile_of(waits, USUAL);
    pattern->figures.healthy_pace = quantile_of(paces, 0.5);
}
