/* What a training log yields: how long its steps took, and what it said in passing. */
#pragma once

#include "parsers/text/clock.h"

enum {
    STARTS_ATTEMPT = 1, /* the first after a start or restart of the job */
    STARTS_EPOCH = 2,
    OWN_CLOCK = 4,     /* timing began after the lines before it, so it holds none of their work */
    NESTED = 8,        /* an evaluation whose time also lies inside a training interval */
    STEPS_UNSURE = 16, /* it spans the end of an epoch of unknown length */
};

enum {
    NO_EPOCH = -1
};

/* One measurement. Millions may be held, so it is kept to 48 bytes. */
typedef struct {
    double clock;  /* when it ended; NAN if the log has no timestamps */
    int32_t step;  /* the last step covered, counted across epochs */
    int32_t steps; /* how many it covers; a sampled log leaves gaps between intervals */
    int32_t epoch;
    int32_t epoch_step; /* `step`, counted within the epoch */
    uint32_t record;
    float seconds;
    float resolution;   /* how far rounding in the log could have moved `seconds` */
    float data_seconds; /* of `seconds`, waiting for data; NAN if not logged */
    float timer;        /* the log's own seconds per step, to set against its clock; or NAN */
    uint32_t flags;
} Interval;

typedef enum {
    UNIT_STEP,
    UNIT_EPOCH,
    UNIT_SAMPLE
} Unit;

/* Where `seconds` came from. */
typedef enum {
    BASIS_TIMESTAMPS,
    BASIS_ELAPSED,
    BASIS_WINDOW,
    BASIS_RUNNING_MEAN,
    BASIS_TIMER,
    BASIS_DATA_TIMER,
    BASIS_BAR_RATE,
    BASIS_BAR_CLOCK,
    BASIS_COUNT,
} Basis;

/* A line that announces work or trouble. */
typedef struct {
    const char *name; /* interned */
    uint32_t record;
    uint32_t line;
    double time_of_day; /* NAN if the line has no timestamp */
    bool message;       /* an error or warning */
    bool concludes;     /* it reports a result, so the work is over */
} Mark;

/* One rank's mean step by its own timers. */
typedef struct {
    int rank;
    int count;
    double seconds;
    double data_seconds;
} RankPace;

typedef struct {
    GArray *steps;       /* of Interval */
    GArray *evaluations; /* of Interval */
    GArray *marks;       /* of Mark, by record */
    GArray *ranks;       /* of RankPace, where several ranks log */
    Unit unit;
    Basis basis;
    ClockKind clock_kind;
    double startup_seconds; /* from the first timestamp to the first measurement */
} Timeline;

Timeline *timeline_new(void);
void timeline_free(Timeline *timeline);

/* Appends the difference of two readings of a clock. While the interval before is too short for
 * the clock's resolution, this one is merged into it. */
void intervals_add_difference(GArray *intervals, const Interval *next);

/* Gives epochs to a log that only counts steps. */
void timeline_divide_into_epochs(Timeline *timeline, int steps_per_epoch);

double intervals_total_seconds(const GArray *intervals);

const char *basis_name(Basis basis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)
