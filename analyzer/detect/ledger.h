/* Gives each second of a run to one owner. The ledger opens with all of the timeline's time: the
 * spikes' as unaccounted, and the rest of the steps' as healthy. Detectors measure and make claims,
 * and a claim gets no more than is still there. Opening is linear in the intervals. */
#pragma once

#include "analyzer/detect/budget.h"
#include "analyzer/detect/series.h"

typedef struct Ledger Ledger;

enum {
    TALLY_PARTS = 12 /* enough for a scatter, and each long enough to outlast autocorrelation */
};

/* Seconds, kept by equal parts of the run so that their scatter gives an uncertainty. */
typedef struct {
    double part[TALLY_PARTS];
} Tally;

static inline void tally_add(Tally *tally, const Series *series, guint i, double seconds) {
    tally->part[(uint64_t)i * TALLY_PARTS / series->count] += seconds;
}

/* The same, of so many seconds for each step that the interval stands for. */
static inline void tally_add_pace(Tally *tally, const Series *series, guint i, double pace) {
    tally_add(tally, series, i, pace * series_span(series, i));
}

double tally_total(const Tally *tally);

/* Who gets a claim's seconds: a pattern, or else a part of the budget. */
typedef struct {
    const Pattern *pattern;
    BudgetPart part;
} Owner;

static inline Owner lost_to(const Pattern *pattern) {
    return (Owner){.pattern = pattern};
}

static inline Owner spent_on(BudgetPart part) {
    return (Owner){.part = part};
}

/* The series' spikes must not change from here on. */
Ledger *ledger_open(const Series *series);
void ledger_free(Ledger *ledger);

/* The seconds of a spike that have no owner yet. */
float ledger_left(const Ledger *ledger, const Spike *spike);

static inline bool ledger_is_untouched(const Ledger *ledger, const Spike *spike) {
    return ledger_left(ledger, spike) == spike->excess;
}

double ledger_balance(Ledger *ledger, Owner owner);

/* Up to `most` of a spike's seconds. In a sampled log it may stand for `times` such spikes; the
 * unlogged ones lengthen the wall time. */
void ledger_claim_spike(Ledger *ledger, Owner owner, const Spike *spike, double most, double times);

/* Seconds of the steps' own pace. They come from fits, which miss each interval by its noise, so
 * they are held to the healthy time that is left in all, not interval by interval. Returns those
 * granted. */
double ledger_claim_pace(Ledger *ledger, Owner owner, const Tally *measured);

/* Seconds after the last step, which lengthen the wall time. */
void ledger_claim_beyond_end(Ledger *ledger, Owner owner, double seconds);

/* Fills the budget, the run's totals, and the share and cost of each of the series' patterns. Those
 * that cost too little to report are dropped, and their seconds count as unaccounted. */
void ledger_close(Ledger *ledger, Amount budget[PART_COUNT], Figures *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)
