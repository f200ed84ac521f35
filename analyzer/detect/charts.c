#include "analyzer/detect/charts.h"

#include "analyzer/detect/gpus.h"

enum {
    MOST_POINTS = 360,
    TEXT_COLUMNS = 60,
    PERIODS_SHOWN = 6,
    EPOCHS_SHOWN = 8,
    EPOCH_POINTS = 40,
    MOST_PHASES = 64
};

static void chart_clear(gpointer chart) {
    g_array_unref(((Chart *)chart)->points);
}

static GArray *chart_add(GArray *charts, const char *name, const Pattern *pattern) {
    Chart chart = {name, pattern, g_array_new(FALSE, FALSE, sizeof(Point))};
    g_array_append_val(charts, chart);
    return chart.points;
}

/* Gathers values into one point. */
typedef struct {
    Mean mean;
    double peak;
} Bucket;

static void bucket_add(Bucket *bucket, double value, double weight) {
    mean_add(&bucket->mean, value, weight);
    bucket->peak = value > bucket->peak ? value : bucket->peak;
}

static void bucket_flush(Bucket *bucket, GArray *points, double x) {
    if (bucket->mean.weight > 0)
        g_array_append_vals(points, &(Point){x, (float)mean_of(bucket->mean), (float)bucket->peak},
                            1);
    *bucket = (Bucket){0};
}

static bool ends_bucket(guint i, guint count, guint buckets) {
    return count <= buckets || (uint64_t)(i + 1) * buckets / count != (uint64_t)i * buckets / count;
}

/* Against the seconds of training so far. Fills `clocks` with the log's clock at each point. */
static void chart_steps(GArray *points, GArray *clocks, const Series *series,
                        const GPtrArray *patterns) {
    Bucket bucket = {0};
    double elapsed = 0;
    for (guint i = 0; i < series->count; i++) {
        const Interval *interval = &series->at[i];
        double before = elapsed;
        elapsed +=
            interval->seconds + series->level[i] * (series_span(series, i) - interval->steps);
        bucket_add(&bucket, interval_pace(interval), interval->steps);
        if (ends_bucket(i, series->count, MOST_POINTS)) {
            bucket_flush(&bucket, points, elapsed);
            g_array_append_vals(clocks, &interval->clock, 1);
        }
        for (guint p = 0; p < patterns->len; p++) {
            const Pattern *pattern = patterns->pdata[p];
            if (pattern->from_log && pattern->first == i)
                figure_set(pattern->figures, "from_seconds", before);
            if (pattern->from_log && pattern->last == i)
                figure_set(pattern->figures, "to_seconds", elapsed);
        }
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
        for (bool again = false; (points->len + 1) * per_column <= done + 1e-6 ||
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
    int period = (int)fmax(figure_get(pattern->figures, "period_steps"),
                           figure_get(pattern->figures, "seen_period"));
    double reach = fmin((double)period * PERIODS_SHOWN,
                        period <= TEXT_COLUMNS / 3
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
        since = spikes && (since < 0 || since + series_span(series, i) > period * 0.6)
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
        if (to < series->count && series->ramp[to] > series->ramp[to - 1] * 0.85 &&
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

/* Where telemetry lies on the steps' axis. */
typedef struct {
    const GArray *steps, *clocks;
    guint next;
} Axis;

static double place_on(Axis *axis, double clock) {
    const double *clocks = (const double *)axis->clocks->data;
    while (axis->next + 1 < axis->clocks->len && !(clocks[axis->next] >= clock))
        axis->next++;
    double x = g_array_index(axis->steps, Point, axis->next).x - (clocks[axis->next] - clock);
    return x >= (axis->next ? g_array_index(axis->steps, Point, axis->next - 1).x - 1 : 0) &&
                   clock <= clocks[axis->next]
               ? x
               : NAN;
}

/* `samples` are GpuSample or IoSample, which both open with their clock. `axis.steps` is NULL if
 * they are not lined up with the log: then x is their own seconds, or their number. */
static void chart_samples(GArray *charts, const char *name, GArray *samples, size_t value_offset,
                          Axis axis) {
    GArray *points = chart_add(charts, name, NULL);
    size_t size = g_array_get_element_size(samples);
    Bucket bucket = {0};
    double first_clock = NAN;
    double x = 0;
    for (guint i = 0; i < samples->len; i++) {
        double clock = 0;
        float value = 0;
        memcpy(&clock, samples->data + i * size, sizeof clock);
        memcpy(&value, samples->data + i * size + value_offset, sizeof value);
        first_clock = i == 0 ? clock : first_clock;
        double place = axis.steps           ? place_on(&axis, clock)
                       : isnan(first_clock) ? i
                                            : clock - first_clock;
        if (!isnan(place)) {
            bucket_add(&bucket, value, 1);
            x = fmax(x, place); /* a coarse clock jitters */
        }
        if (ends_bucket(i, samples->len, MOST_POINTS))
            bucket_flush(&bucket, points, x);
    }
    if (points->len < 2)
        g_array_remove_index(charts, charts->len - 1);
}

static void chart_telemetry(GArray *charts, const Run *run, const GArray *steps,
                            const GArray *clocks) {
    g_autoptr(GArray) gpus = gpus_in_use(run->telemetry, NULL);
    const Gpu *gpu = gpus_most_telling(gpus);
    Axis axis = {run->gpu_aligned ? steps : NULL, clocks, 0};
    if (gpu) {
        chart_samples(charts, "gpu_util", gpu->samples, offsetof(GpuSample, value[GPU_UTIL]), axis);
        chart_samples(charts, "gpu_clock", gpu->samples, offsetof(GpuSample, value[GPU_CLOCK]),
                      axis);
        chart_samples(charts, "gpu_memory", gpu->samples,
                      offsetof(GpuSample, value[GPU_MEMORY_USED]), axis);
    }
    axis.steps = run->io_aligned ? steps : NULL;
    chart_samples(charts, "io_wait", run->telemetry->io, offsetof(IoSample, value[IO_WAIT]), axis);
    chart_samples(charts, "disk_busy", run->telemetry->io, offsetof(IoSample, value[IO_BUSY]),
                  axis);
}

GArray *charts_make(const Run *run, const Series *series, const GPtrArray *patterns) {
    GArray *charts = g_array_new(FALSE, FALSE, sizeof(Chart));
    g_array_set_clear_func(charts, chart_clear);
    g_autoptr(GArray) clocks = values_new();
    GArray *steps = series ? chart_add(charts, "steps", NULL) : NULL;
    if (series) {
        chart_steps(steps, clocks, series, patterns);
        const Spike *first = series->spikes->len ? series_spike(series, 0) : NULL;
        bool dwarfs = first && first->index == 0 && series->count > 2 &&
                      !patterns_find(patterns, "boundary"); /* warm-up would flatten the rest */
        chart_closeup(chart_add(charts, "closeup", NULL), series, dwarfs, series->count);
    }
    for (guint p = 0; series && p < patterns->len; p++) {
        const Pattern *pattern = patterns->pdata[p];
        if (g_str_equal(pattern->name, "periodic"))
            chart_period(charts, series, pattern);
        if (g_str_equal(pattern->name, "ramp"))
            chart_epochs(chart_add(charts, "epochs", pattern), series);
    }
    chart_telemetry(charts, run, steps, clocks);
    return charts;
}
