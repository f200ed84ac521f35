/* The spikes with which an attempt begins: compiling, autotuning, filling caches. */
#include "analyzer/detect/detectors.h"

enum {
    WARM_UP_STEPS = 10,   /* compilers and autotuners have met their shapes by then */
    LONGEST_WARM_UP = 10, /* epochs' time */
    UNBROKEN_STEPS = 50,  /* if every interval so far was slow */
    SETTLED = 3 /* intervals in a row without a spike; a pause after those is no warm-up */
};

static const double PLAIN_WAIT = 20; /* steps' time; a loader's first batch takes fewer */

/* Someone who pastes a few lines that open with a long wait for data is asking about that wait. */
static bool is_a_pasted_wait(const Series *series, const Spike *spike) {
    return series->count < FEW_INTERVALS &&
           series->at[spike->index].data_seconds > PLAIN_WAIT * series->pace[spike->index];
}

/* Timed from line to line, the second epoch holds the first evaluation, which warms up too. */
static bool ends_first_epoch(const Series *series, const Attempt *attempt, const Spike *spike) {
    return series->timeline->unit == UNIT_EPOCH && series->timeline->basis == BASIS_TIMESTAMPS &&
           spike->index == attempt->from + 1 &&
           series->at[spike->index].seconds < series->at[attempt->from].seconds;
}

/* Where the job's earlier starts needed none, one that takes many epochs' time has hung. */
static bool is_a_hang(const Series *series, Ledger *ledger, const Spike *spike) {
    return series->timeline->unit == UNIT_EPOCH && spike->index >= series_attempt(series, 0)->to &&
           spike->excess > LONGEST_WARM_UP * (double)series->pace[spike->index] *
                               series->at[spike->index].steps &&
           ledger_balance(ledger, spent_on(PART_STARTUP)) <= series->timeline->startup_seconds;
}

void detect_warm_up(const Series *series, Ledger *ledger) {
    for (guint a = 0, s = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        const Interval *first = &series->at[attempt->from];
        while (s < series->spikes->len && series_spike(series, s)->index < attempt->from)
            s++;
        guint calm_from = attempt->from;
        for (; s < series->spikes->len && series_spike(series, s)->index < attempt->to; s++) {
            const Spike *spike = series_spike(series, s);
            const Interval *interval = &series->at[spike->index];
            int64_t before = interval_first_step(interval) - interval_first_step(first);
            bool early = spike->index == attempt->from ||
                         (spike->index == calm_from && ends_first_epoch(series, attempt, spike)) ||
                         (before <= (spike->index == calm_from ? UNBROKEN_STEPS : WARM_UP_STEPS) &&
                          series_shows_start(series, attempt));
            if (!early || spike->index >= calm_from + SETTLED || is_a_pasted_wait(series, spike) ||
                is_a_hang(series, ledger, spike))
                break;
            calm_from = spike->index + 1;
            ledger_claim_spike(ledger, spent_on(PART_STARTUP), spike, INFINITY, 1);
        }
    }
}
