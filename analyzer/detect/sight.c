/* Plants each fault in a copy of the log's own intervals, and asks whether it is found. So the
 * answer follows the log's noise, length and rounding, and whatever thresholds the detectors have.
 */
#include "analyzer/detect/sight.h"

enum {
    MOST_INTERVALS = ESTIMATE_FROM, /* what shows in so many also shows in a longer run */
    SPIKE_PERIOD = 8,               /* steps: a common worker count */
    SLOW_PART = 6                   /* the slowing takes the last sixth: 1.3 times the pace */
};

static const double COST = 0.05;        /* of the run: the share from which a fault is a warning */
static const double LEAST_FOUND = 0.02; /* more than before; a smaller gain is not this fault */

/* How much of a fault falls on interval i of `count`, relative to the others. */
typedef double (*Shape)(const Interval *at, guint i, guint count);

static double as_spikes(const Interval *at, guint i, G_GNUC_UNUSED guint count) {
    return floor((double)at[i].step / SPIKE_PERIOD) -
           floor(((double)at[i].step - at[i].steps) / SPIKE_PERIOD);
}

static double as_slowing(const Interval *at, guint i, guint count) {
    return i >= count - count / SLOW_PART ? at[i].steps : 0;
}

static double as_epoch_waits(const Interval *at, guint i, G_GNUC_UNUSED guint count) {
    return at[i].flags & STARTS_EPOCH && at[i].epoch != NO_EPOCH;
}

static double as_pause(G_GNUC_UNUSED const Interval *at, guint i, guint count) {
    return i == count / 2;
}

/* False if the fault has no place in these intervals. */
static bool plant(GArray *intervals, Shape shape) {
    Interval *at = (Interval *)intervals->data;
    double weight = 0;
    for (guint i = 0; i < intervals->len; i++)
        weight += shape(at, i, intervals->len);
    if (!(weight > 0))
        return false;
    double seconds = intervals_total_seconds(intervals) * COST / (1 - COST);
    double so_far = 0;
    for (guint i = 0; i < intervals->len; i++) {
        double added = seconds * shape(at, i, intervals->len) / weight;
        so_far += added;
        at[i].seconds += (float)added;
        at[i].clock += so_far;
    }
    return true;
}

/* `kinds` has a bit for each PatternKind. */
static double share_of(const GPtrArray *patterns, unsigned kinds) {
    double share = 0;
    for (guint p = 0; p < patterns->len; p++) {
        const Pattern *pattern = patterns->pdata[p];
        share += kinds >> pattern->kind & 1 ? fmax(pattern->share, 0) : 0;
    }
    return share;
}

static bool finds(const Series *series, Detectors detect, Shape shape, unsigned kinds) {
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    g_array_append_vals(intervals, series->at, MIN(series->count, (guint)MOST_INTERVALS));
    if (!plant(intervals, shape))
        return false;
    Timeline timeline = *series->timeline;
    timeline.steps = intervals;
    g_autoptr(GPtrArray) patterns = patterns_new();
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(Series) planted = series_new(&timeline, series->workers, patterns);
    planted->has_no_cycle =
        shape != as_spikes && !patterns_find(series->patterns, PATTERN_PERIODIC);
    Diagnosis trial = {.summary = figures_unknown(), .patterns = patterns, .stretches = stretches};
    detect(planted, &trial);
    return share_of(patterns, kinds) >= share_of(series->patterns, kinds) + LEAST_FOUND;
}

void sight_measure(const Series *series, Detectors detect, Figures *summary) {
    if (series->count < FEW_INTERVALS)
        return;
    unsigned slowing = 1U << PATTERN_SHIFT | 1U << PATTERN_DRIFT | 1U << PATTERN_RAMP;
    summary->sees_spikes = finds(series, detect, as_spikes, 1U << PATTERN_PERIODIC);
    summary->sees_slowing = finds(series, detect, as_slowing, slowing);
    summary->sees_epoch_waits = finds(series, detect, as_epoch_waits, 1U << PATTERN_BOUNDARY);
    summary->sees_pauses = finds(series, detect, as_pause, 1U << PATTERN_STALL);
}
