/* The charts of the step times: the whole run, and a close view of each pattern. */
#include "analyzer/detect/charts.h"

#include "analyzer/detect/telemetry_charts.h"

enum {
    TEXT_COLUMNS = 60, /* with its labels, a close-up fits a terminal */
    LEAST_REPEATS = 3, /* of a period in a close-up, for it to get a column for each step */
    PERIODS_SHOWN = 6, /* enough to see the rhythm */
    EPOCHS_SHOWN = 8,  /* more lines cannot be told apart */
    EPOCH_POINTS = 40, /* enough for a smooth curve */
    MOST_PHASES = 64   /* one for each worker of the largest loader */
};

static const double ROUNDING = 1e-6;   /* of a step, in a sum of columns */
static const double NEXT_ROUND = 0.6;  /* of a period: a spike sooner than this is a split wait */
static const double RAMP_RESET = 0.85; /* such a fall in the ramp starts an unmarked epoch */

/* The evaluation bars that come before a record and lie in no step. `next` walks them, from 0. */
static double evaluations_until(const GArray *bars, guint *next, uint64_t record) {
    double seconds = 0;
    for (; *next < bars->len && g_array_index(bars, Interval, *next).record < record; ++*next) {
        const Interval *bar = &g_array_index(bars, Interval, *next);
        seconds += bar->flags & NESTED ? 0 : bar->seconds;
    }
    return seconds;
}

static double seconds_drawn(const Series *series, guint i) {
    const Interval *interval = &series->at[i];
    return interval->seconds + series->level[i] * (series_span(series, i) - interval->steps);
}

/* The steps that a sampled log leaves out are an estimate, which must come to the ledger's. A hang
 * lies beyond the last step, and is not to be spread over them. */
static double stretch_to_fit(const Series *series, const GPtrArray *patterns, double wall) {
    const Timeline *timeline = series->timeline;
    double training = wall - timeline->startup_seconds -
                      evaluations_until(timeline->evaluations, &(guint){0}, UINT64_MAX);
    for (guint p = 0; p < patterns->len; p++) {
        const Figures *figures = &((const Pattern *)patterns->pdata[p])->figures;
        training -= figures->hang ? figures->lost_seconds : 0;
    }
    double drawn = 0;
    for (guint i = 0; i < series->count; i++)
        drawn += seconds_drawn(series, i);
    return training > 0 && drawn > 0 ? training / drawn : 1;
}

/* Against the run's time so far. Fills `clocks` with the log's clock at each point. */
static void chart_steps(GArray *points, GArray *clocks, const Series *series,
                        const GPtrArray *patterns, double wall) {
    Bucket bucket = {0};
    double stretch = stretch_to_fit(series, patterns, wall);
    double elapsed = series->timeline->startup_seconds;
    for (guint i = 0, bar = 0; i < series->count; i++) {
        const Interval *interval = &series->at[i];
        elapsed += evaluations_until(series->timeline->evaluations, &bar, interval->record);
        double before = elapsed;
        elapsed += stretch * seconds_drawn(series, i);
        bucket_add(&bucket, interval_pace(interval), interval->steps);
        if (ends_bucket(i, series->count, MOST_POINTS)) {
            bucket_flush(&bucket, points, elapsed);
            g_array_append_vals(clocks, &interval->clock, 1);
        }
        for (guint p = 0; p < patterns->len; p++) {
            Pattern *pattern = patterns->pdata[p];
            if (pattern->from_log && pattern->first == i)
                pattern->figures.from_seconds = before;
            if (pattern->from_log && pattern->last == i)
                pattern->figures.to_seconds = elapsed;
        }
    }
}

/* The same points as chart_steps, against the log's counter. */
static void chart_step_numbers(GArray *points, const Series *series) {
    Bucket bucket = {0};
    for (guint i = 0; i < series->count; i++) {
        bucket_add(&bucket, interval_pace(&series->at[i]), series->at[i].steps);
        if (ends_bucket(i, series->count, MOST_POINTS))
            bucket_flush(&bucket, points, series->at[i].step);
    }
}

/* One column for each step, or for each equal share of the steps. */
static void chart_closeup(GArray *points, const Series *series, guint from, guint to) {
    double steps = 0;
    for (guint i = from; i < to; i++)
        steps += series_span(series, i);
    double per_column = fmax(steps / TEXT_COLUMNS, series->sampled ? series->stride : 1);
    Bucket bucket = {0};
    double done = series->sampled ? series->stride - series_span(series, from) : 0;
    for (guint i = from; i < to; i++) {
        const Interval *interval = &series->at[i];
        done += series_span(series, i);
        bucket_add(&bucket, interval_pace(interval), interval->steps);
        for (bool again = false; (points->len + 1) * per_column <= done + ROUNDING ||
                                 (i + 1 == to && bucket.mean.weight > 0);
             again = true) {
            if (again && bucket.mean.weight == 0)
                bucket_add(&bucket, interval_pace(interval), 1);
            bucket_flush(&bucket, points,
                         round(interval->step - fmax(done - (points->len + 1) * per_column, 0)));
        }
    }
}

static void chart_period(GArray *charts, const Series *series, const Pattern *pattern) {
    int period = (int)fmax(pattern->figures.period_steps, pattern->figures.seen_period);
    double reach = fmin((double)period * PERIODS_SHOWN,
                        period <= TEXT_COLUMNS / LEAST_REPEATS
                            ? (double)TEXT_COLUMNS * (series->sampled ? series->stride : 1)
                            : INFINITY) /
                   2;
    guint from = pattern->focus;
    guint to = pattern->focus + 1;
    for (double steps = 0; from > 1 && (steps += series_span(series, from - 1)) < reach;)
        from--;
    for (double steps = 0; to < series->count && (steps += series_span(series, to)) < reach;)
        to++;
    chart_closeup(chart_add(charts, "closeup", pattern), series, from, to);

    int phases = MIN(period, MOST_PHASES);
    Bucket buckets[MOST_PHASES] = {0};
    int since = -1; /* counted from the latest spike, as a loader's phase moves */
    for (guint i = pattern->first, s = 0; i <= pattern->last; i++) {
        bool spikes = series_spike_at(series, i, &s) != NULL;
        since = spikes && (since < 0 || since + series_span(series, i) > period * NEXT_ROUND)
                    ? 0
                    : (int)fmod(since + series_span(series, i), period);
        if (!(series->at[i].flags & STARTS_EPOCH))
            bucket_add(&buckets[(int64_t)MAX(since, 0) * phases / period],
                       interval_pace(&series->at[i]), 1);
    }
    GArray *fold = chart_add(charts, "fold", pattern);
    for (int phase = 0; phase < phases; phase++)
        bucket_flush(&buckets[phase], fold, floor((double)phase * period / phases));
}

/* The epochs one after another; x starts over at each. */
static void chart_epochs(GArray *points, const Series *series) {
    guint epochs = 0;
    for (guint from = 0, to = 1; to <= series->count && epochs < EPOCHS_SHOWN; to++) {
        if (to < series->count && series->ramp[to] > series->ramp[to - 1] * RAMP_RESET &&
            !(series->at[to].flags & STARTS_EPOCH))
            continue;
        Bucket bucket = {0};
        for (guint i = from; i < to; i++) {
            bucket_add(&bucket, series->pace[i] * series->ramp[i], 1);
            if (ends_bucket(i - from, to - from, EPOCH_POINTS))
                bucket_flush(&bucket, points,
                             (double)series->at[i].step - series->at[from].step + 1);
        }
        from = to;
        epochs++;
    }
}

GArray *charts_make(const Run *run, const Series *series, const GPtrArray *patterns, double wall) {
    GArray *charts = charts_new();
    g_autoptr(GArray) clocks = values_new();
    GArray *steps = series ? chart_add(charts, "steps", NULL) : NULL;
    if (series) {
        chart_steps(steps, clocks, series, patterns, wall);
        chart_step_numbers(chart_add(charts, "step_numbers", NULL), series);
        const Spike *first = series->spikes->len ? series_spike(series, 0) : NULL;
        bool dwarfs =
            first && first->index == 0 && series->count > 2 &&
            !patterns_find(patterns, PATTERN_BOUNDARY); /* warm-up would flatten the rest */
        chart_closeup(chart_add(charts, "closeup", NULL), series, dwarfs, series->count);
    }
    for (guint p = 0; series && p < patterns->len; p++) {
        const Pattern *pattern = patterns->pdata[p];
        if (pattern->kind == PATTERN_PERIODIC)
            chart_period(charts, series, pattern);
        if (pattern->kind == PATTERN_RAMP)
            chart_epochs(chart_add(charts, "epochs", pattern), series);
    }
    for (guint c = 0; c < charts->len; c++)
        g_array_index(charts, Chart, c).of_pace = true;
    telemetry_charts_add(charts, run, steps, clocks);
    return charts;
}
