/* Time that the log itself reports as waiting for data, at every step or in irregular spikes. */
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/spike_set.h"

enum {
    RECURRING = 3 /* one or two long waits in a healthy run are stalls */
};

static const double LEAST_SHARE = 0.1; /* even a fed loader takes time to hand a batch over */

/* Data time per step, less the spike's; NAN where an epoch's wait has it. Advances `s` through the
 * spikes. */
static double steady_data(const Series *series, guint i, guint *s) {
    const Spike *spike = series_spike_at(series, i, s);
    bool is_first_batch = series->at[i].flags & STARTS_EPOCH && series->at[i].epoch_step <= 1;
    if ((is_first_batch || (!spike && series_opens_epoch(series, i))) &&
        patterns_find(series->patterns, PATTERN_BOUNDARY))
        return NAN;
    double seconds = series->at[i].data_seconds - (spike ? spike->excess : 0);
    return (seconds < 0 ? 0 : seconds) / series->at[i].steps;
}

/* Over the attempts whose data time is logged. */
typedef struct {
    Tally waited;
    double steps;
} SteadyWait;

/* Where a shift, drift or ramp is at work, data time beyond the usual is already its own. */
static SteadyWait measure_steady_wait(const Series *series) {
    SteadyWait steady = {0};
    for (guint a = 0, s = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        Mean usual = {0};
        for (guint i = attempt->from, ahead = s; i < attempt->to; i++) {
            if (series_is_healthy_at(series, attempt, i))
                mean_add(&usual, steady_data(series, i, &ahead), 1);
        }
        for (guint i = attempt->from; usual.weight > 0 && i < attempt->to; i++) {
            double data = steady_data(series, i, &s);
            if (!series_is_healthy_at(series, attempt, i) || isnan(data))
                data = fmin(data, mean_of(usual));
            tally_add_pace(&steady.waited, series, i, data);
            steady.steps += series_span(series, i);
        }
    }
    return steady;
}

static double healthy_seconds(const Series *series) {
    double seconds = 0;
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        for (guint i = attempt->from; i < attempt->to; i++)
            seconds += series_healthy_part(series, attempt, i) * series_span(series, i);
    }
    return seconds;
}

/* The unclaimed spikes that are mostly data time. */
static SpikeSet data_spikes(const Series *series, const Ledger *ledger) {
    SpikeSet waits = spike_set_empty(series);
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        if (ledger_is_untouched(ledger, spike) && spike_is_mostly_data(series, spike))
            spike_set_add(&waits, spike);
    }
    return waits;
}

static Pattern *describe(const Series *series, double data, double seconds, double steps) {
    Pattern *pattern = series_add_steady_pattern(series, PATTERN_DATA_WAIT);
    pattern->figures.data_share = fmin(data / seconds, 1);
    pattern->figures.slow_pace = seconds / steps;
    pattern->figures.healthy_pace = fmax(seconds - data, 0) / steps;
    pattern->figures.wait_seconds = data / steps;
    pattern->figures.tentative = series->count < RECURRING;
    return pattern;
}

void detect_data_wait(const Series *series, Ledger *ledger, const Pattern *loader) {
    if (series->timeline->basis == BASIS_DATA_TIMER)
        return; /* there is no step time to set it against */
    SteadyWait steady = measure_steady_wait(series);
    if (steady.steps == 0)
        return;
    g_auto(SpikeSet) waits = data_spikes(series, ledger);
    bool recurs = spike_set_count(&waits) >= RECURRING;
    double times = series->sampled && recurs ? series->stride : 1;
    double data = tally_total(&steady.waited);
    double seconds = healthy_seconds(series);
    bool with_spikes = recurs || data >= LEAST_SHARE * seconds;
    for (guint m = 0; with_spikes && m < spike_set_count(&waits); m++) {
        data += spike_set_at(&waits, m)->excess * times;
        seconds += spike_set_at(&waits, m)->excess * times;
    }
    if (data < LEAST_SHARE * seconds)
        return;
    Owner owner = lost_to(loader ? loader : describe(series, data, seconds, steady.steps));
    ledger_claim_pace(ledger, owner, &steady.waited);
    for (guint m = 0; m < spike_set_count(&waits); m++)
        ledger_claim_spike(ledger, owner, spike_set_at(&waits, m), INFINITY, times);
}
