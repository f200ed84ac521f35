#include "analyzer/detect/period.h"

enum {
    COMMON_GAPS = 5,
    MOST_CANDIDATES = 24
};

/* The steps in which a spike may lie, on an axis that runs on across attempts. */
typedef struct {
    int64_t low, high;
    int64_t end; /* of its attempt */
} Place;

typedef struct {
    const Series *series;
    Place *places;
    guint count;
    double density; /* spikes per logged step */
    double width;   /* of a place, on average */
} Layout;

static Layout lay_out(const Series *series, const GArray *members) {
    Layout layout = {series, g_new(Place, members->len + 1), members->len, 0, 0};
    for (guint m = 0, a = 0; m < members->len; m++) {
        guint i = series_spike(series, g_array_index(members, guint, m))->index;
        while (series_attempt(series, a)->to <= i)
            a++;
        int64_t origin = (int64_t)a << 34;
        const Interval *interval = &series->at[i];
        layout.places[m] =
            (Place){origin + interval->step - interval->steps + 1, origin + interval->step,
                    origin + series->at[series_attempt(series, a)->to - 1].step};
        layout.width += (double)interval->steps / members->len;
    }
    double steps = 0;
    for (guint i = 0; i < series->count; i++)
        steps += series->at[i].steps;
    layout.density = members->len / steps;
    return layout;
}

/* Each hit narrows the next spike's place, so that a period one step out soon loses the trail. */
static Period follow(const Layout *layout, int steps, bool *in_step) {
    Period period = {.steps = steps};
    g_autofree Place *places = g_memdup2(layout->places, (layout->count + 1) * sizeof(Place));
    for (guint m = 0, next = 0; m < layout->count; m++) {
        Place due = {places[m].low + steps, places[m].high + steps, places[m].end};
        for (next = MAX(next, m + 1); next < layout->count && layout->places[next].high < due.low;)
            next++;
        bool hit = next < layout->count && layout->places[next].low <= due.high;
        period.trials += hit || due.high <= due.end;
        period.hits += hit;
        if (!hit)
            continue;
        places[next].low = MAX(layout->places[next].low, due.low);
        places[next].high = MIN(layout->places[next].high, due.high);
        if (in_step)
            in_step[m] = in_step[next] = true;
    }
    return period;
}

static void propose(const Layout *layout, int *candidates, int *count, double steps) {
    const Series *series = layout->series;
    if (!(steps >= 2 &&
          steps >= 1.2 * (series->sampled ? series->stride : fmin(series->stride, layout->width)) &&
          steps < G_MAXINT / 2) ||
        *count == MOST_CANDIDATES)
        return;
    int candidate = (int)lround(steps);
    for (int i = 0; i < *count; i++) {
        if (candidates[i] == candidate)
            return;
    }
    if (!series->sampled || candidate % series->stride == 0)
        candidates[(*count)++] = candidate;
}

/* The likeliest come first, and keep a tie. */
static int propose_all(const Layout *layout, int *candidates) {
    int count = 0;
    g_autoptr(GArray) gaps = values_new();
    propose(layout, candidates, &count, layout->series->workers);
    for (guint apart = 1; apart <= 3; apart++) { /* uneven loads split a spike in two or three */
        g_array_set_size(gaps, 0);
        for (guint m = apart; m < layout->count; m++) {
            if (layout->places[m].end == layout->places[m - apart].end)
                values_add(gaps, (double)(layout->places[m].high - layout->places[m - apart].high));
        }
        double usual = quantile_of(gaps, 0.5);
        Mean near = {0};
        for (guint g = 0; g < gaps->len; g++) {
            double gap = g_array_index(gaps, double, g);
            if (fabs(gap - usual) <= fmax(layout->width, 1))
                mean_add(&near, gap, 1);
        }
        propose(layout, candidates, &count, usual);
        propose(layout, candidates, &count, mean_of(near));
        for (int i = 1; apart == 1 && i <= COMMON_GAPS; i++)
            propose(layout, candidates, &count, quantile_of(gaps, (double)i / (COMMON_GAPS + 1)));
    }
    return count;
}

/* Spikes that merely come in bursts hit at any short lag, so a lag out of phase is the control. */
static double chance_of_hit(const Layout *layout, int steps) {
    int unit = layout->series->sampled ? layout->series->stride : 1;
    Period control = follow(layout, steps + MAX(steps / 2 / unit, 1) * unit, NULL);
    double by_density = 1 - pow(1 - layout->density, 2 * layout->width - 1);
    double by_control = control.trials >= FEW_INTERVALS ? (double)control.hits / control.trials : 0;
    return fmax(by_density, by_control);
}

Period period_find(const Series *series, const GArray *members) {
    Layout layout = lay_out(series, members);
    int candidates[MOST_CANDIDATES];
    Period found[MOST_CANDIDATES];
    int count = propose_all(&layout, candidates);
    Period best = {0};
    for (int i = 0; i < count; i++) {
        found[i] = follow(&layout, candidates[i], NULL);
        if (found[i].hits > best.hits)
            best = found[i];
    }
    for (int i = 0; i < count; i++) { /* a multiple of the period hits about as often as it does */
        if (found[i].steps < best.steps && best.steps % found[i].steps == 0 &&
            found[i].hits >= 0.75 * best.hits)
            best = found[i];
    }
    if (best.hits > 0) {
        best.chance = chance_of_hit(&layout, best.steps);
        best.log_odds = stats_log_binomial_tail(best.hits, best.trials, best.chance) + log(count);
    }
    g_free(layout.places);
    return best;
}

void period_mark(const Series *series, const GArray *members, int period, bool *in_step) {
    Layout layout = lay_out(series, members);
    follow(&layout, period, in_step);
    g_free(layout.places);
}

bool period_could_alias(const Series *series, int steps, int period) {
    if (steps < 2 || period % steps != 0)
        return false;
    int common = steps;
    while (common % series->stride != 0 && common < period)
        common += steps;
    return common == period;
}

bool is_plausible_worker_count(int count) {
    return (count >= 2 && count <= 16) || (count <= 32 && count % 4 == 0) || count == 48 ||
           count == 64;
}
