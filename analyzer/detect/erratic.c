/* Sets the time that no pattern explains against what the run's faster steps would have taken, and
 * its slower spells against its faster ones. */
#include "analyzer/detect/erratic.h"

#include "analyzer/stats/weighted.h"

enum {
    SPELL = 5,        /* intervals; their median is moved neither by a spike nor by a dip */
    LEAST_SPELLS = 16 /* so that the slowest tenth is more than a slow start */
};

static const double FAST = 0.25, SLOW = 0.9; /* quantiles of the pace */
static const double LEAST_RATIO = 1.7;       /* batches of mixed lengths stay below */
static const double LEAST_WANDER = 1.2;      /* as much as a shift */
static const double SPELL_NOISE = 1.5; /* deviations; chance alone parts the quantiles by 1.1 */

static double pace_quantile(const Series *series, const Attempt *attempt, double share) {
    g_autoptr(GArray) paces = g_array_new(FALSE, FALSE, sizeof(Weighted));
    for (guint i = attempt->from; i < attempt->to; i = series_next_sample(series, i))
        g_array_append_vals(
            paces, &(Weighted){(float)interval_pace(&series->at[i]), series->at[i].steps}, 1);
    return weighted_quantile((Weighted *)paces->data, paces->len, share);
}

static void note_scatter(const Series *series, const Amount budget[PART_COUNT], Figures *summary) {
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

/* Spells of one pace that are too short, or too many, to make a shift. */
static void note_wander(const Series *series, const Attempt *attempt, Figures *summary) {
    g_autoptr(GArray) spells = values_new();
    for (guint i = attempt->from; i + SPELL <= attempt->to; i = series_next_sample(series, i)) {
        double paces[SPELL];
        for (guint k = 0; k < SPELL; k++)
            paces[k] = series_healthy_part(series, attempt, i + k) / series_ramp(series, i + k);
        values_add(spells, median(paces, SPELL));
    }
    const Interval *middle = &series->at[(attempt->from + attempt->to) / 2];
    double chance = fmax(SPELL_NOISE * series->noise, middle->resolution / middle->seconds);
    double fast = quantile_of(spells, FAST);
    double slow = quantile_of(spells, SLOW);
    if (spells->len >= LEAST_SPELLS * SPELL && slow >= LEAST_WANDER * exp(chance) * fast) {
        summary->doubt = "wanders";
        summary->fast_seconds = fast;
        summary->slow_seconds = slow;
    }
}

void erratic_note(const Series *series, const Amount budget[PART_COUNT], Figures *summary) {
    if (!summary->doubt && series->count >= FEW_INTERVALS)
        note_scatter(series, budget, summary);
    for (guint a = 0; !summary->doubt && a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        if (2 * (attempt->to - attempt->from) > series->count)
            note_wander(series, attempt, summary);
    }
}
