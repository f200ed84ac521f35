/* Plants each fault in a copy of the log's own intervals, and asks whether it is found. So the
 * answer follows the log's noise, length and rounding, and whatever thresholds the detectors have.
 */
#include "analyzer/detect/sight.h"
#include "rules/severity.h"

enum {
    MOST_INTERVALS = ESTIMATE_FROM, /* what shows in so many also shows in a longer run */
    FIRST_INTERVALS = 160,          /* hold twenty such spikes */
    SPIKE_PERIOD = 8,               /* steps: a common worker count */
    SLOW_PART = 6                   /* the slowing takes the last sixth: 1.3 times the pace */
};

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

/* One fault to plant, the patterns that would describe it, and whether they have. */
typedef struct {
    Shape shape;
    unsigned kinds; /* a bit for each PatternKind */
    bool fits, found;
} Probe;

/* False if the fault has no place in these intervals. */
static bool plant(GArray *intervals, Shape shape, double seconds) {
    Interval *at = (Interval *)intervals->data;
    double weight = 0;
    for (guint i = 0; i < intervals->len; i++)
        weight += shape(at, i, intervals->len);
    double so_far = 0;
    for (guint i = 0; weight > 0 && i < intervals->len; i++) {
        double added = seconds * shape(at, i, intervals->len) / weight;
        so_far += added;
        at[i].seconds += (float)added;
        at[i].clock += so_far;
    }
    return weight > 0;
}

static double share_of(const GPtrArray *patterns, unsigned kinds) {
    double share = 0;
    for (guint p = 0; p < patterns->len; p++) {
        const Pattern *pattern = patterns->pdata[p];
        share += kinds >> pattern->kind & 1 ? fmax(pattern->share, 0) : 0;
    }
    return share;
}

/* Plants all the faults at once, in the first `most` intervals. */
static void try_probes(const Series *series, Detectors detect, guint most, Probe *probes,
                       size_t count) {
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    g_array_append_vals(intervals, series->at, MIN(series->count, most));
    double seconds = intervals_total_seconds(intervals) * WARNING_SHARE / (1 - WARNING_SHARE);
    for (Probe *probe = probes; probe < probes + count; probe++)
        probe->fits = plant(intervals, probe->shape, seconds);
    Timeline timeline = *series->timeline;
    timeline.steps = intervals;
    g_autoptr(GPtrArray) patterns = patterns_new();
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(Series) planted = series_new(&timeline, series->workers, patterns);
    planted->has_no_cycle =
        probes->shape != as_spikes && !patterns_find(series->patterns, PATTERN_PERIODIC);
    Diagnosis trial = {.summary = figures_unknown(), .patterns = patterns, .stretches = stretches};
    detect(planted, &trial);
    for (Probe *probe = probes; probe < probes + count; probe++)
        probe->found = probe->fits && share_of(patterns, probe->kinds) >=
                                          share_of(series->patterns, probe->kinds) + LEAST_FOUND;
}

/* Most logs show every fault at the first, cheaper try. One that is missed there gets its own. */
void sight_measure(const Series *series, Detectors detect, Figures *summary) {
    if (series->count < FEW_INTERVALS)
        return;
    unsigned slowing = 1U << PATTERN_SHIFT | 1U << PATTERN_DRIFT | 1U << PATTERN_RAMP;
    Probe probes[] = {{.shape = as_spikes, .kinds = 1U << PATTERN_PERIODIC},
                      {.shape = as_slowing, .kinds = slowing},
                      {.shape = as_epoch_waits, .kinds = 1U << PATTERN_BOUNDARY},
                      {.shape = as_pause, .kinds = 1U << PATTERN_STALL}};
    try_probes(series, detect, FIRST_INTERVALS, probes, 1);
    try_probes(series, detect, MOST_INTERVALS, probes + 1, G_N_ELEMENTS(probes) - 1);
    for (Probe *probe = probes; probe < probes + G_N_ELEMENTS(probes); probe++) {
        if (probe->fits && !probe->found)
            try_probes(series, detect, MOST_INTERVALS, probe, 1);
    }
    summary->sees_spikes = probes[0].found;
    summary->sees_slowing = probes[1].found;
    summary->sees_epoch_waits = probes[2].found;
    summary->sees_pauses = probes[3].found;
}
