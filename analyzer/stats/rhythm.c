/* Proposes a few periods from the gaps between events, follows each, and tests the best. */
#include "analyzer/stats/rhythm.h"

#include "analyzer/stats/binomial.h"
#include "parsers/model/values.h"

enum {
    COMMON_GAPS = 5,          /* quantiles of the gaps to try, as two rhythms may be mixed */
    MOST_PIECES = 3,          /* uneven loads split an event in two or three */
    LEAST_CONTROL_TRIALS = 8, /* fewer give no rate */
    MOST_CANDIDATES = 1 + 2 * MOST_PIECES + COMMON_GAPS
};

static const double LEAST_STRIDES = 1.2; /* a period of one stride is merely every observation */
static const double DIVISOR_HITS = 0.75; /* a period's multiples hit about as often as it does */

typedef struct {
    int period[MOST_CANDIDATES];
    int count;
} Candidates;

static double mean_width(const Trail *trail) {
    double width = 0;
    for (size_t p = 0; p < trail->count; p++)
        width += (double)(trail->places[p].high - trail->places[p].low + 1) / (double)trail->count;
    return width;
}

/* Each hit narrows the next event's place, so that a period one step out soon loses the trail. */
static Rhythm follow(const Trail *trail, int period, bool *in_step) {
    Rhythm rhythm = {.period = period};
    const Place *places = trail->places;
    g_autofree Place *narrowed = g_memdup2(places, trail->count * sizeof(Place));
    for (size_t p = 0, next = 0; p < trail->count; p++) {
        Place due = {narrowed[p].low + period, narrowed[p].high + period, places[p].end};
        for (next = MAX(next, p + 1); next < trail->count && places[next].high < due.low;)
            next++;
        bool hit = next < trail->count && places[next].low <= due.high;
        rhythm.trials += hit || due.high <= due.end;
        rhythm.hits += hit;
        if (!hit)
            continue;
        narrowed[next].low = MAX(places[next].low, due.low);
        narrowed[next].high = MIN(places[next].high, due.high);
        if (in_step)
            in_step[p] = in_step[next] = true;
    }
    return rhythm;
}

static void propose(Candidates *candidates, const Trail *trail, double width, double steps) {
    double finest = trail->sampled ? trail->stride : fmin(trail->stride, width);
    if (!(steps >= 2 && steps >= LEAST_STRIDES * finest && steps < G_MAXINT / 2))
        return;
    int period = (int)lround(steps);
    for (int c = 0; c < candidates->count; c++) {
        if (candidates->period[c] == period)
            return;
    }
    g_assert(candidates->count < MOST_CANDIDATES);
    if (!trail->sampled || period % trail->stride == 0)
        candidates->period[candidates->count++] = period;
}

/* The likeliest come first, and keep a tie. */
static Candidates propose_all(const Trail *trail, double width) {
    Candidates candidates = {0};
    const Place *places = trail->places;
    g_autoptr(GArray) gaps = values_new();
    propose(&candidates, trail, width, trail->expected);
    for (size_t apart = 1; apart <= MOST_PIECES; apart++) {
        g_array_set_size(gaps, 0);
        for (size_t p = apart; p < trail->count; p++) {
            if (places[p].end == places[p - apart].end)
                values_add(gaps, (double)(places[p].high - places[p - apart].high));
        }
        double usual = quantile_of(gaps, 0.5);
        Mean near = {0};
        for (guint g = 0; g < gaps->len; g++) {
            double gap = g_array_index(gaps, double, g);
            if (fabs(gap - usual) <= fmax(width, 1))
                mean_add(&near, gap, 1);
        }
        propose(&candidates, trail, width, usual);
        propose(&candidates, trail, width, mean_of(near));
        for (int i = 1; apart == 1 && i <= COMMON_GAPS; i++)
            propose(&candidates, trail, width, quantile_of(gaps, (double)i / (COMMON_GAPS + 1)));
    }
    return candidates;
}

/* Events that merely come in bursts hit at any short lag, so a lag out of phase is the control. */
static double chance_of_hit(const Trail *trail, double width, int period) {
    int unit = trail->sampled ? trail->stride : 1;
    Rhythm control = follow(trail, period + MAX(period / 2 / unit, 1) * unit, NULL);
    /* On a grid, a whole number of strides leads to one observation and not to parts of two. */
    bool on_grid = period % trail->stride == 0;
    for (size_t p = 0; on_grid && p < trail->count; p++)
        on_grid = trail->places[p].high - trail->places[p].low + 1 == trail->stride;
    double density = (double)trail->count / trail->watched;
    double by_density = on_grid ? density * trail->stride : 1 - pow(1 - density, 2 * width - 1);
    double by_control =
        control.trials >= LEAST_CONTROL_TRIALS ? (double)control.hits / control.trials : 0;
    return fmax(by_density, by_control);
}

Rhythm rhythm_find(const Trail *trail) {
    double width = mean_width(trail);
    Candidates candidates = propose_all(trail, width);
    Rhythm found[MOST_CANDIDATES];
    Rhythm best = {0};
    for (int c = 0; c < candidates.count; c++) {
        found[c] = follow(trail, candidates.period[c], NULL);
        if (found[c].hits > best.hits)
            best = found[c];
    }
    for (int c = 0; c < candidates.count; c++) {
        if (found[c].period < best.period && best.period % found[c].period == 0 &&
            found[c].hits >= DIVISOR_HITS * best.hits)
            best = found[c];
    }
    if (best.hits > 0) {
        best.chance = chance_of_hit(trail, width, best.period);
        best.log_odds =
            binomial_log_tail(best.hits, best.trials, best.chance) + log(candidates.count);
    }
    return best;
}

void rhythm_mark(const Trail *trail, int period, bool *in_step) {
    follow(trail, period, in_step);
}

bool rhythm_could_alias(int period, int stride, int seen) {
    if (period < 2 || seen % period != 0)
        return false;
    int common = period;
    while (common % stride != 0 && common < seen)
        common += period;
    return common == seen;
}
