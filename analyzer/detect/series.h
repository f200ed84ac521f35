/* A run's intervals as the detectors see them: spikes lifted off a smooth pace, and a ledger that
 * gives each second to one owner. Building it is linear in the intervals. */
#pragma once

#include "analyzer/detect/pattern.h"
#include "parsers/model/timeline.h"

enum {
    HEARD_EVALUATION = 1,
    HEARD_CHECKPOINT = 2,
    HEARD_LOGGING = 4
};

/* Fewer intervals than this allow no statistics, only the plainest contrasts. */
enum {
    FEW_INTERVALS = 8
};

typedef struct {
    guint index;
    float excess; /* seconds beyond the local pace */
    float left;   /* of them, not yet given to an owner */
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
    GArray *attempts;
    double noise; /* of one interval's log pace */
    int stride;   /* the usual steps from one interval's end to the next's */
    bool sampled; /* most steps are not in any interval */
    int workers;  /* -1 if unknown */
    Account startup, evaluation;
    Account from_pace;   /* all that was charged out of the steps' own time, not out of spikes */
    GPtrArray *patterns; /* borrowed */
} Series;

Series *series_new(const Timeline *timeline, int workers, GPtrArray *patterns);
void series_free(Series *series);

static inline double interval_pace(const Interval *interval) {
    return (double)interval->seconds / interval->steps;
}

static inline Spike *series_spike(const Series *series, guint s) {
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
    return since <= interval->steps        ? interval->steps
           : since <= 3.0 * series->stride ? since
                                           : fmax(interval->steps, series->stride);
}

static inline void series_charge(const Series *series, Account *account, guint i, double seconds) {
    account->part[(uint64_t)i * ACCOUNT_PARTS / series->count] += seconds;
}

/* Moves seconds that are no spike's from the healthy steps to the account. */
static inline void series_charge_pace(Series *series, Account *account, guint i, double seconds) {
    series_charge(series, account, i, seconds);
    series_charge(series, &series->from_pace, i, seconds);
}

/* Whether the interval is the first of an epoch that has others. */
bool series_opens_epoch(const Series *series, guint i);

/* How much of the spike was data time; NAN if that is not logged. */
static inline double spike_data_share(const Series *series, const Spike *spike) {
    double share = series->at[spike->index].data_seconds / spike->excess;
    return share > 1 ? 1 : share;
}

/* Gives up to `most` of a spike's seconds to the account, counted `times` over. */
void series_claim(const Series *series, Account *account, Spike *spike, double most, double times);

/* The last mark of that name during an interval, or NULL. No name means any message. */
const Mark *series_mark_in(const Series *series, guint i, const char *name);

/* Starts a pattern that spans the given intervals. */
Pattern *series_add_pattern(const Series *series, PatternKind kind, guint first, guint last,
                            guint focus);

/* Notes that the pattern was at work during the interval, for comparing telemetry. */
void series_note_slow(const Series *series, Pattern *pattern, guint i);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)
