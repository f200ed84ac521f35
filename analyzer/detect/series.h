/* A run's intervals as the detectors see them: spikes lifted off a smooth pace, and the levels that
 * are fitted to that pace. Building it is linear in the intervals. */
#pragma once

#include "analyzer/detect/pattern.h"
#include "parsers/model/timeline.h"

enum {
    HEARD_EVALUATION = 1,
    HEARD_CHECKPOINT = 2,
    HEARD_LOGGING = 4
};

enum {
    FEW_INTERVALS = 8,    /* fewer allow no statistics, only the plainest contrasts */
    ESTIMATE_FROM = 4096, /* intervals, spread over the run, are plenty for a quantile */
    GAP_STRIDES = 3       /* a longer silence is lines left out of the log, not sampling */
};

/* The quantile that is "usual" among slow things: the median, but the lower of an even few. */
static const double USUAL = 0.45;

/* Of the log's resolution, for a change of pace: one tick may be rounding. */
static const double TICKS_TO_SHOW = 1.25;

typedef struct {
    guint index;
    float excess; /* seconds beyond the local pace */
} Spike;

typedef struct {
    guint from, to;
    double healthy; /* seconds per step with nothing wrong */
} Attempt;

typedef struct {
    const Timeline *timeline;
    const Interval *at;
    guint count;
    float *pace;    /* seconds per step, with spikes and dips smoothed over */
    float *level;   /* the pace as fitted by a shift or drift; else the healthy one */
    float *ramp;    /* the factor that a ramp puts on `level`; NULL without one */
    uint8_t *heard; /* what the log announced during each interval */
    GArray *spikes; /* of Spike, in order */
    guint dips;     /* intervals far faster than those around them */
    int cycle;      /* the period by which the spikes were told from the pace; else 0 */
    GArray *attempts;
    double noise;        /* of one interval's log pace */
    int stride;          /* the usual steps from one interval's end to the next's */
    double logged_steps; /* those that are in an interval */
    bool sampled;        /* most steps are not in any interval */
    bool has_no_cycle;   /* that is known already, so the search is spared */
    int workers;         /* -1 if unknown */
    GPtrArray *patterns; /* those found so far; borrowed */
} Series;

/* The next of about ESTIMATE_FROM intervals. The gaps are scrambled, since any fixed one would lock
 * onto a period that divides it. */
static inline guint series_next_sample(const Series *series, guint i) {
    guint mixed = (i + 1) * 0x9E3779B1U;
    mixed = (mixed ^ mixed >> 15) * 0x85EBCA6BU;
    return i + 1 + (mixed >> 13) % (1 + 2 * (series->count / ESTIMATE_FROM));
}

/* The timeline must have steps. */
Series *series_new(const Timeline *timeline, int workers, GPtrArray *patterns);
void series_free(Series *series);

/* Of the intervals that are no spikes so far. */
double series_measure_noise(const Series *series);

static inline double interval_pace(const Interval *interval) {
    return (double)interval->seconds / interval->steps;
}

static inline int64_t interval_first_step(const Interval *interval) {
    return (int64_t)interval->step - interval->steps + 1;
}

static inline const Spike *series_spike(const Series *series, guint s) {
    return &g_array_index(series->spikes, Spike, s);
}

/* The spike in interval i, or NULL. For a walk forwards: `next` starts at 0 and keeps the place. */
static inline const Spike *series_spike_at(const Series *series, guint i, guint *next) {
    while (*next < series->spikes->len && series_spike(series, *next)->index < i)
        ++*next;
    bool found = *next < series->spikes->len && series_spike(series, *next)->index == i;
    return found ? series_spike(series, *next) : NULL;
}

static inline Attempt *series_attempt(const Series *series, guint a) {
    return &g_array_index(series->attempts, Attempt, a);
}

/* The steps that an interval stands for: in a sampled log, the unlogged ones before it too. */
static inline double series_span(const Series *series, guint i) {
    const Interval *interval = &series->at[i];
    if (interval->flags & STARTS_ATTEMPT)
        return interval->steps;
    double since = (double)interval->step - interval[-1].step;
    return since <= interval->steps                        ? interval->steps
           : since <= (double)GAP_STRIDES * series->stride ? since
                                                           : fmax(interval->steps, series->stride);
}

/* From one interval to the next, for judging their noise. An epoch holds any number. */
static inline double series_steps_apart(const Series *series) {
    return series->timeline->unit == UNIT_EPOCH ? INFINITY : (double)series->stride;
}

static inline float series_ramp(const Series *series, guint i) {
    return series->ramp ? series->ramp[i] : 1;
}

/* What of the pace no shift, drift or ramp has been charged with. Needs the levels. */
static inline double series_healthy_part(const Series *series, const Attempt *attempt, guint i) {
    return series->pace[i] * attempt->healthy / series->level[i];
}

/* The same with the ramp taken off too, so that one part of an epoch compares with another. */
static inline double series_flat_pace(const Series *series, const Attempt *attempt, guint i) {
    return series_healthy_part(series, attempt, i) / series_ramp(series, i);
}

static inline bool series_is_healthy_at(const Series *series, const Attempt *attempt, guint i) {
    const double margin = 1.1; /* the foot of a ramp or drift is as good as healthy */
    return series->level[i] * series_ramp(series, i) <= margin * attempt->healthy;
}

/* Whether the interval is the first of an epoch that has others. */
bool series_opens_epoch(const Series *series, guint i);

/* Whether the attempt is seen from its first steps, unlike a paste from mid-run. */
bool series_shows_start(const Series *series, const Attempt *attempt);

/* The intervals during which that was announced. */
guint series_count_heard(const Series *series, uint8_t heard);

/* The last mark of that name during an interval, or NULL. No name means any message. */
const Mark *series_mark_in(const Series *series, guint i, const char *name);

/* Starts a pattern that spans the given intervals. */
Pattern *series_add_pattern(const Series *series, PatternKind kind, guint first, guint last,
                            guint focus);

/* Starts one that is at work from end to end. */
Pattern *series_add_steady_pattern(const Series *series, PatternKind kind);

/* Notes what announces the pattern, and the line that does at its focus, if there is one. */
void series_note_announcement(const Series *series, Pattern *pattern, const char *name);

/* Notes that the pattern was at work during the interval, for comparing telemetry. */
void series_note_slow(const Series *series, Pattern *pattern, guint i);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)
