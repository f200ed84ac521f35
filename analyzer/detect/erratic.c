/* Sets the time that no pattern explains against what the run's faster steps would have taken, and
 * its slower spells against its faster ones. */
#include "analyzer/detect/erratic.h"

#include "analyzer/stats/weighted.h"

enum {
    SHORT_SPELL = 5,  /* intervals; their median is moved neither by a spike nor by a dip */
    LEAST_SHORT = 16, /* spells, so that the slowest tenth is more than a slow start */
    LEAST_PART = 4,   /* of the intervals, for an attempt to speak for the run */
    LONG_SPELLS = 10, /* in an attempt */
    LEAST_LONG = 3,   /* intervals in one of those */
};

static const double FAST = 0.25, SLOW = 0.9; /* quantiles of the pace */
static const double LEAST_RATIO = 1.7;       /* batches of mixed lengths stay below */
static const double SPELL_NOISE = 3.4; /* standard errors; chance parts the quantiles by 2.5 */

/* Which quantiles of the spells' paces are compared, and how far apart they must lie. */
typedef struct {
    double fast, slow, ratio;
} Contrast;

static const Contrast OF_SHORT_SPELLS = {0.25, 0.9, 1.2}; /* a little more than a shift */
static const Contrast OF_LONG_SPELLS = {0, 0.5, 1.15};    /* as much as a drift */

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

static double pace_of_spell(const Series *series, const Attempt *attempt, guint from, guint length,
                            GArray *paces) {
    g_array_set_size(paces, 0);
    for (guint i = from; i < from + length;
         i = length <= SHORT_SPELL ? i + 1 : series_next_sample(series, i))
        values_add(paces, series_flat_pace(series, attempt, i));
    return quantile_of(paces, 0.5);
}

/* Spells of one pace that are too short, too many or too gentle to make a shift. */
static void note_wander(const Series *series, const Attempt *attempt, guint length,
                        Contrast contrast, Figures *summary) {
    g_autoptr(GArray) spells = values_new();
    g_autoptr(GArray) paces = values_new();
    for (guint i = attempt->from; i + length <= attempt->to;
         i = series_next_sample(series, i + length - 1))
        values_add(spells, pace_of_spell(series, attempt, i, length, paces));
    const Interval *middle = &series->at[(attempt->from + attempt->to) / 2];
    double chance =
        fmax(SPELL_NOISE * series->noise / sqrt(length), middle->resolution / middle->seconds);
    double fast = quantile_of(spells, contrast.fast);
    double slow = quantile_of(spells, contrast.slow);
    if (!summary->doubt && slow >= contrast.ratio * exp(chance) * fast) {
        summary->doubt = "wanders";
        summary->fast_seconds = fast;
        summary->slow_seconds = slow;
    }
}

void erratic_note(const Series *series, const Amount budget[PART_COUNT], Figures *summary) {
    if (!summary->doubt && series->count >= FEW_INTERVALS)
        note_scatter(series, budget, summary);
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        guint count = attempt->to - attempt->from;
        if (count < series->count / LEAST_PART)
            continue;
        if (count >= LEAST_SHORT * SHORT_SPELL)
            note_wander(series, attempt, SHORT_SPELL, OF_SHORT_SPELLS, summary);
        if (count >= 2 * FEW_INTERVALS)
            note_wander(series, attempt, MAX(count / LONG_SPELLS, LEAST_LONG), OF_LONG_SPELLS,
                        summary);
    }
}
