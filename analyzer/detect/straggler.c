/* One rank that the others wait for, by the ranks' own timers. */
#include "analyzer/detect/detectors.h"

enum {
    LEAST_LINES = 3 /* from a rank; fewer may be its warm-up */
};

static const double LEAST_LAG = 1.2; /* ranks with unequal batches differ by less */

/* Ranks wait for each other, so one that lags may show only in its own data time. */
static const RankPace *find_laggard(const GArray *ranks, bool by_data, double *lag, double *usual) {
    g_autoptr(GArray) values = values_new();
    const RankPace *worst = NULL;
    double most = 0;
    for (guint r = 0; r < ranks->len; r++) {
        const RankPace *rank = &g_array_index(ranks, RankPace, r);
        double value = by_data ? rank->data_seconds : rank->seconds;
        values_add(values, value);
        if (value > most && rank->count >= LEAST_LINES) {
            most = value;
            worst = rank;
        }
    }
    *lag = most - quantile_of(values, USUAL);
    *usual = worst ? worst->seconds - *lag : NAN;
    return worst && *usual > 0 && worst->seconds >= LEAST_LAG * *usual ? worst : NULL;
}

static double claim_lag(const Series *series, Ledger *ledger, const Pattern *pattern,
                        double share) {
    Tally lag = {0};
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        for (guint i = attempt->from; i < attempt->to; i++)
            tally_add_pace(&lag, series, i, attempt->healthy * share);
    }
    return ledger_claim_pace(ledger, lost_to(pattern), &lag);
}

void detect_rank_straggler(const Series *series, Ledger *ledger) {
    const GArray *ranks = series->timeline->ranks;
    double lag = 0;
    double usual = 0;
    const RankPace *by_data = find_laggard(ranks, true, &lag, &usual);
    const RankPace *rank = by_data ? by_data : find_laggard(ranks, false, &lag, &usual);
    if (!rank || ranks->len < 2)
        return;
    Pattern *pattern = series_add_steady_pattern(series, PATTERN_STRAGGLER);
    double share = lag / rank->seconds;
    bool claimed_already = patterns_find(series->patterns, PATTERN_DATA_WAIT) ||
                           patterns_find(series->patterns, PATTERN_UNTIMED);
    if (claimed_already || !(claim_lag(series, ledger, pattern, share) > 0))
        pattern->share = share; /* it is graded, but has no seconds of its own */
    pattern->figures.wait_seconds = lag;
    pattern->figures.rank = rank->rank;
    pattern->figures.count = ranks->len;
    pattern->figures.slow_pace = rank->seconds;
    pattern->figures.healthy_pace = usual;
    pattern->figures.data_share = by_data ? 1 : NAN;
}
