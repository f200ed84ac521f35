/* A wait as each epoch starts, in a log whose lines cover so many steps that it makes no spike.
 * Only the log's own data timer can tell it from a validation. */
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

static double wait_at(const Series *series, guint i) {
    const Interval *first = &series->at[i];
    if (first->flags & STEPS_UNSURE) { /* its seconds hold uncounted steps, but not its data time */
        double data = first->data_seconds - (double)first[1].data_seconds / first[1].steps;
        return data > LEAST_STEPS_WAITED * interval_pace(first + 1) ? data : 0;
    }
    return wait_beyond(first, first + 1);
}

void detect_diluted_wait(const Series *series, Ledger *ledger) {
    if (series->sampled || series->stride == 1 ||
        patterns_find(series->patterns, PATTERN_BOUNDARY) ||
        patterns_find(series->patterns, PATTERN_PERIODIC))
        return;
    g_autoptr(GArray) waits = values_new();
    Tally waited = {0};
    guint epochs = 0;
    guint first = 0;
    guint last = 0;
    for (guint i = 1, s = 0; i + 1 < series->count; i++) {
        if (!series_opens_epoch(series, i) || series_spike_at(series, i, &s))
            continue;
        epochs++;
        if (wait_at(series, i) == 0)
            continue;
        values_add(waits, wait_at(series, i));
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
    pattern->figures.healthy_pace = interval_pace(&series->at[first + 1]);
}
