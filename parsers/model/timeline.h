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

/* What the log's counter counts. */
typedef enum {
    UNIT_STEP,
    UNIT_EPOCH,
    UNIT_SAMPLE,
    UNIT_LINE, /* it has no counter */
    UNIT_TOKEN,
    UNIT_EPISODE,
    UNIT_ROUND,
    UNIT_COUNT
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
    BASIS_THROUGHPUT, /* no seconds are known: an interval's pace is 1 over the throughput */
    BASIS_ETA,        /* the time left over the steps left, which is too smooth to show spikes */
    BASIS_COUNT,
} Basis;

/* How sure the reading is. */
typedef enum {
    TRUST_GUESSED,
    TRUST_DESCRIBED, /* a page, or the user's pattern, knows the format */
    TRUST_CONFIRMED, /* two of the log's clocks agree */
} Trust;

/* What a log's own sub-timers divide a step into, besides the wait for data. */
typedef enum {
    STEP_FORWARD,
    STEP_BACKWARD,
    STEP_OPTIMIZER,
    STEP_COMMUNICATION,
    STEP_SAVE,
    STEP_COMPUTE, /* forward, backward and optimizer in one */
    STEP_PARTS
} StepPart;

/* A line that announces work or trouble. */
typedef struct {
    const char *name; /* interned */
    uint32_t record;
    uint32_t line;
    double time_of_day; /* NAN if the line has no timestamp */
    bool message;       /* an error or warning */
    bool concludes;     /* it reports a result, so the work is over */
    bool implied;       /* by a score alone, which may as well be the training's; not stored */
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
    Trust trust;
    bool totals_unsure;          /* another reading, nearly as likely, would scale all the times */
    uint32_t unused_lines;       /* that time training too, outside the part that was read */
    double epoch_length;         /* in steps, even where the unit is the epoch; 0 if unknown */
    double epoch_total;          /* the usual seconds, by the log's own timer of epochs; or 0 */
    double steps_left;           /* short of its last progress bar's total; 0 if unknown */
    const char *throughput_unit; /* interned; with BASIS_THROUGHPUT, such as "tokens/s" */
    double part_seconds[STEP_PARTS]; /* the usual, per step; 0 if not logged */
    double startup_seconds;          /* from the first timestamp to the first measurement */
} Timeline;

Timeline *timeline_new(void);
void timeline_free(Timeline *timeline);

/* Appends the difference of two readings of a clock. While the interval before is too short for
 * the clock's resolution, this one is merged into it. */
void intervals_add_difference(GArray *intervals, const Interval *next);

/* Gives epochs to a log that only counts steps. */
void timeline_divide_into_epochs(Timeline *timeline, int steps_per_epoch);

double intervals_total_seconds(const GArray *intervals);

/* The median seconds of a whole epoch; NAN if it neither times nor spans one. */
double timeline_epoch_seconds(const Timeline *timeline);

const char *unit_name(Unit unit);
const char *trust_name(Trust trust);
const char *step_part_name(StepPart part);
const char *basis_name(Basis basis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)
