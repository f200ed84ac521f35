/* Time at every step that the log's clock sees and its timer does not. */
#include "analyzer/detect/detectors.h"

enum {
    LEAST_TIMED = 2, /* intervals; one may hold anything */
    SURE_TIMED = 4   /* under this, one odd interval sways the mean */
};

static const double LEAST_SHARE = 0.3; /* timers often leave out the fetch and the print */
static const double UNSMOOTHED = 0.99; /* of the logged pace: the same, but for rounding */

typedef struct {
    Tally outside;
    Mean clock, timer; /* seconds per step by each */
    guint timed;       /* intervals that have both */
    guint ahead;       /* those in which the clock outruns the timer */
} Comparison;

static void compare(Comparison *so_far, const Series *series, const Attempt *attempt, guint i) {
    const Interval *interval = &series->at[i];
    /* Where something else slowed the step, the timer may have seen that too. */
    bool plain = series->pace[i] * series_ramp(series, i) > UNSMOOTHED * interval_pace(interval) &&
                 series_is_healthy_at(series, attempt, i);
    double pace = series_healthy_part(series, attempt, i);
    double usual = so_far->timer.weight > 0 ? mean_of(so_far->timer) : pace;
    double inside = plain ? interval->timer : fmin(interval->timer, usual);
    mean_add(&so_far->clock, pace, series_span(series, i));
    mean_add(&so_far->timer, inside, series_span(series, i));
    tally_add_pace(&so_far->outside, series, i, pace - inside);
    so_far->ahead += interval->timer < (1 - LEAST_SHARE / 2) * interval_pace(interval);
    so_far->timed++;
}

void detect_untimed(const Series *series, Ledger *ledger) {
    Comparison all = {0};
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        for (guint i = attempt->from; i < attempt->to; i++) {
            if (!isnan(series->at[i].timer) && !(series->heard[i] & HEARD_EVALUATION))
                compare(&all, series, attempt, i);
        }
    }
    if (all.timed < LEAST_TIMED || all.ahead * 2 <= all.timed ||
        all.timer.sum > (1 - LEAST_SHARE) * all.clock.sum)
        return;
    const Pattern *data = patterns_find(series->patterns, PATTERN_DATA_WAIT);
    if (data && ledger_balance(ledger, lost_to(data)) > all.timer.sum)
        return; /* the timer leaves out the data time, which has its finding */
    Pattern *pattern = series_add_steady_pattern(series, PATTERN_UNTIMED);
    ledger_claim_pace(ledger, lost_to(pattern), &all.outside);
    pattern->figures.slow_pace = mean_of(all.clock);
    pattern->figures.healthy_pace = mean_of(all.timer);
    pattern->figures.wait_seconds = mean_of(all.clock) - mean_of(all.timer);
    pattern->figures.tentative = all.timed < SURE_TIMED;
}
