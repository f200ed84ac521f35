/* A part of every step that is not the model, and that the log's own sub-timers show to be large.
 */
#include "analyzer/detect/detectors.h"

/* Without a synchronisation, the optimizer's timer also catches the end of the backward pass. */
static const double LEAST_SHARE = 0.5;
static const double MOST_SHARE = 1.05; /* a part that exceeds the step times something else */

void detect_hot_spot(const Series *series, Ledger *ledger) {
    const double *parts = series->timeline->part_seconds;
    StepPart hot =
        parts[STEP_OPTIMIZER] > parts[STEP_COMMUNICATION] ? STEP_OPTIMIZER : STEP_COMMUNICATION;
    hot = parts[STEP_SAVE] > parts[hot] ? STEP_SAVE : hot;
    if (!(parts[hot] > 0))
        return;
    Tally spent = {0};
    Mean pace = {0};
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        for (guint i = attempt->from; i < attempt->to; i++) {
            mean_add(&pace, series_healthy_part(series, attempt, i), series_span(series, i));
            tally_add_pace(&spent, series, i, parts[hot]);
        }
    }
    double share = parts[hot] / mean_of(pace);
    if (!(share >= LEAST_SHARE && share <= MOST_SHARE))
        return;
    Pattern *pattern = series_add_steady_pattern(series, PATTERN_HOT_SPOT);
    ledger_claim_pace(ledger, lost_to(pattern), &spent);
    pattern->figures.hot_part = step_part_name(hot);
    pattern->figures.slow_pace = mean_of(pace);
    pattern->figures.wait_seconds = fmin(parts[hot], mean_of(pace));
    pattern->figures.tentative = series->count < FEW_INTERVALS;
}
