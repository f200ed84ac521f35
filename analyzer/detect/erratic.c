/* Sets the time that no pattern explains against what the run's faster steps would have taken. */
#include "analyzer/detect/erratic.h"

#include "analyzer/stats/weighted.h"

static const double FAST = 0.25, SLOW = 0.9; /* quantiles of the pace */
static const double LEAST_RATIO = 1.7;       /* batches of mixed lengths stay below */

static double pace_quantile(const Series *series, const Attempt *attempt, double share) {
    g_autoptr(GArray) paces = g_array_new(FALSE, FALSE, sizeof(Weighted));
    for (guint i = attempt->from; i < attempt->to; i = series_next_sample(series, i))
        g_array_append_vals(
            paces, &(Weighted){(float)interval_pace(&series->at[i]), series->at[i].steps}, 1);
    return weighted_quantile((Weighted *)paces->data, paces->len, share);
}

void erratic_note(const Series *series, const Amount budget[PART_COUNT], Figures *summary) {
    if (summary->doubt || series->count < FEW_INTERVALS)
        return;
    double if_fast = 0;
    double most_beyond = 0;
    const Attempt *worst = series_attempt(series, 0);
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        double fast = pace_quantile(series, attempt, FAST);
        double beyond = 0;
        for (guint i = attempt->from; i < attempt->to; i++) {
            if_fast += fast * series_span(series, i);
            beyond += series->at[i].seconds - fast * series->at[i].steps;
        }
        worst = beyond > most_beyond ? attempt : worst;
        most_beyond = fmax(beyond, most_beyond);
    }
    if (budget[PART_HEALTHY].seconds + budget[PART_UNACCOUNTED].seconds < LEAST_RATIO * if_fast)
        return;
    summary->doubt = "erratic";
    summary->fast_seconds = pace_quantile(series, worst, FAST);
    summary->slow_seconds = pace_quantile(series, worst, SLOW);
}
