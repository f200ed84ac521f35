/* Steady costs inside the healthy pace: waiting for data, time outside the timer, a lagging rank.
 */
#include "analyzer/detect/detectors.h"

static const double LEAST_DATA_SHARE = 0.15;
static const double LEAST_UNTIMED_SHARE = 0.3; /* timers often leave out the fetch and the print */
static const double LEAST_LAG = 1.2;

/* What of the pace no shift, drift or ramp has been charged with. */
static double healthy_part(const Series *series, const Attempt *attempt, guint i) {
    return series->pace[i] * attempt->healthy / series->level[i];
}

static bool is_at_healthy_pace(const Series *series, const Attempt *attempt, guint i) {
    return series->level[i] * (series->ramp ? series->ramp[i] : 1) <= 1.1 * attempt->healthy;
}

/* Data time per step, less the spike's. Advances `s` through the spikes. */
static double steady_data(const Series *series, guint i, guint *s) {
    const Spike *spike = series_spike_at(series, i, s);
    double seconds = series->at[i].data_seconds - (spike ? spike->excess : 0);
    return (seconds < 0 ? 0 : seconds) / series->at[i].steps;
}

static double charge_steady_data(const Series *series, Account *account) {
    double steps = 0;
    for (guint a = 0, s = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        Mean usual = {0};
        for (guint i = attempt->from, ahead = s; i < attempt->to; i++) {
            if (is_at_healthy_pace(series, attempt, i))
                mean_add(&usual, steady_data(series, i, &ahead), 1);
        }
        for (guint i = attempt->from; usual.weight > 0 && i < attempt->to; i++) {
            double data = steady_data(series, i, &s);
            data = is_at_healthy_pace(series, attempt, i) && !isnan(data)
                       ? data
                       : fmin(data, mean_of(usual));
            series_charge(series, account, i, data * series_span(series, i));
            steps += series_span(series, i);
        }
    }
    return steps;
}

static bool is_data_spike(const Series *series, const Spike *spike) {
    return spike->left == spike->excess &&
           series->at[spike->index].data_seconds >= spike->excess / 2;
}

void detect_data_wait(Series *series, Pattern *loader) {
    Account waited = {0};
    double steps =
        series->timeline->basis == BASIS_DATA_TIMER ? 0 : charge_steady_data(series, &waited);
    double in_spikes = 0;
    guint spikes = 0;
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        if (is_data_spike(series, spike)) {
            in_spikes += spike->left;
            spikes++;
        }
    }
    double times = series->sampled && spikes >= 3 ? series->stride : 1;
    double seconds = 0;
    for (guint a = 0; steps > 0 && a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        for (guint i = attempt->from; i < attempt->to; i++)
            seconds += healthy_part(series, attempt, i) * series_span(series, i);
    }
    /* One or two long waits in a healthy run are stalls. */
    bool with_spikes = spikes >= 3 || account_total(&waited) >= LEAST_DATA_SHARE * seconds;
    double data = account_total(&waited) + with_spikes * in_spikes * times;
    seconds += with_spikes * in_spikes * times;
    if (steps == 0 || data < LEAST_DATA_SHARE * seconds)
        return;
    Pattern *pattern = loader ? loader
                              : series_add_pattern(series, PATTERN_DATA_WAIT, 0, series->count - 1,
                                                   series->count / 2);
    account_add(&pattern->lost, &waited, 1);
    account_add(&series->from_pace, &waited, 1);
    for (guint s = 0; s < series->spikes->len; s++) {
        if (is_data_spike(series, series_spike(series, s)))
            series_claim(series, &pattern->lost, series_spike(series, s), INFINITY, times);
    }
    if (!loader) {
        pattern->figures.data_share = fmin(data / seconds, 1);
        pattern->figures.slow_pace = seconds / steps;
        pattern->figures.healthy_pace = fmax(seconds - data, 0) / steps;
        pattern->figures.wait_seconds = data / steps;
        pattern->figures.tentative = series->count < 3;
    }
}

void detect_untimed(Series *series) {
    Account outside = {0};
    Mean clock = {0};
    Mean timer = {0};
    guint ahead = 0; /* intervals in which the clock outruns the timer */
    guint timed = 0;
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        for (guint i = attempt->from; i < attempt->to; i++) {
            const Interval *interval = &series->at[i];
            if (isnan(interval->timer))
                continue;
            /* Where something else slowed the step, the timer may have seen that too. */
            bool plain = series->pace[i] * (series->ramp ? series->ramp[i] : 1) >
                             0.99 * interval_pace(interval) &&
                         is_at_healthy_pace(series, attempt, i);
            double pace = healthy_part(series, attempt, i);
            double inside = plain ? interval->timer
                                  : fmin(interval->timer, timer.weight > 0 ? mean_of(timer) : pace);
            mean_add(&clock, pace, series_span(series, i));
            mean_add(&timer, inside, series_span(series, i));
            series_charge(series, &outside, i, (pace - inside) * series_span(series, i));
            ahead += interval->timer < (1 - LEAST_UNTIMED_SHARE / 2) * interval_pace(interval);
            timed++;
        }
    }
    if (timed < 2 || ahead * 2 <= timed || timer.sum > (1 - LEAST_UNTIMED_SHARE) * clock.sum)
        return;
    const Pattern *data = patterns_find(series->patterns, PATTERN_DATA_WAIT);
    if (data && account_total(&data->lost) > timer.sum)
        return; /* the timer leaves out the data time, which has its finding */
    Pattern *pattern =
        series_add_pattern(series, PATTERN_UNTIMED, 0, series->count - 1, series->count / 2);
    pattern->lost = outside;
    account_add(&series->from_pace, &outside, 1);
    pattern->figures.slow_pace = mean_of(clock);
    pattern->figures.healthy_pace = mean_of(timer);
    pattern->figures.wait_seconds = mean_of(clock) - mean_of(timer);
    pattern->figures.tentative = timed < 4;
}

/* Ranks wait for each other, so one that lags may show only in its own data time. */
static const RankPace *find_laggard(const GArray *ranks, bool by_data, double *lag, double *usual) {
    g_autoptr(GArray) values = values_new();
    const RankPace *worst = NULL;
    double most = 0;
    for (guint r = 0; r < ranks->len; r++) {
        const RankPace *rank = &g_array_index(ranks, RankPace, r);
        double value = by_data ? rank->data_seconds : rank->seconds;
        values_add(values, value);
        if (value > most && rank->count >= 3) {
            most = value;
            worst = rank;
        }
    }
    *lag = most - quantile_of(values, 0.45);
    *usual = worst ? worst->seconds - *lag : NAN;
    return worst && *usual > 0 && worst->seconds >= LEAST_LAG * *usual ? worst : NULL;
}

void detect_rank_straggler(Series *series) {
    const GArray *ranks = series->timeline->ranks;
    double lag = 0;
    double usual = 0;
    const RankPace *by_data = find_laggard(ranks, true, &lag, &usual);
    const RankPace *rank = by_data ? by_data : find_laggard(ranks, false, &lag, &usual);
    if (!rank || ranks->len < 2)
        return;
    Pattern *pattern =
        series_add_pattern(series, PATTERN_STRAGGLER, 0, series->count - 1, series->count / 2);
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        double lost = patterns_find(series->patterns, PATTERN_DATA_WAIT) ||
                              patterns_find(series->patterns, PATTERN_UNTIMED)
                          ? 0
                          : attempt->healthy * lag / rank->seconds;
        for (guint i = attempt->from; i < attempt->to; i++)
            series_charge_pace(series, &pattern->lost, i, lost * series_span(series, i));
    }
    pattern->share = account_total(&pattern->lost) > 0 ? NAN : lag / rank->seconds;
    pattern->figures.wait_seconds = lag;
    pattern->figures.rank = rank->rank;
    pattern->figures.count = ranks->len;
    pattern->figures.slow_pace = rank->seconds;
    pattern->figures.healthy_pace = usual;
    pattern->figures.data_share = by_data ? 1 : NAN;
}
