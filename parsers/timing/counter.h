/* Follows a log's counter through epochs, repeats and restarts. */
#pragma once

#include "parsers/timing/tangle.h"

/* How the counter runs. */
typedef struct {
    bool has_counter; /* else lines are counted */
    bool zero_based;  /* the first step is numbered 0 */
    bool has_epochs;
    bool resets;         /* it starts over with each epoch */
    bool wraps;          /* printed modulo the total, an epoch's last step is 0 */
    bool runs_on;        /* it has been seen not to */
    bool false_starts;   /* what looks like a start of the job comes with most lines */
    bool evenly_spaced;  /* so a rounded value can be made exact */
    double stride;       /* the usual steps from one line to the next */
    double peak, trough; /* where it usually starts over, and from where */
    double epoch_length; /* in steps, where the log gives it to a tenth; else 0 */
    double sure_length;  /* the same, where lines that keep their stride across epochs show it */
    double side_total;   /* of a shorter sweep that alternates with the training, or NAN */
    Tangle tangle;
} CounterPlan;

/* To a later epoch or, in a log without any, a later step. */
static inline bool counter_moves_on(const CounterPlan *plan, const Count *from, const Count *to) {
    return plan->has_epochs ? to->epoch > from->epoch : to->step > from->step;
}

/* `may_reset` is false where the counter itself counts epochs. */
CounterPlan counter_study(const Count *all, guint all_count, bool may_reset);

/* Where one line lies. */
typedef struct {
    int32_t step, epoch, epoch_step;
    double advance;   /* steps since the line before */
    double unseen;    /* more steps that may have passed at an epoch's end, its length unknown */
    double done;      /* steps finished in this epoch, or in this attempt if there are no epochs */
    double remaining; /* up to the line's total; NAN without one */
    uint32_t flags;
} Position;

typedef struct {
    CounterPlan plan;
    int given_length; /* the user's steps in an epoch, or 0 */
    bool started;
    Count last;
    int epoch_number;    /* as reported: printed, or else counted */
    int unnamed_turns;   /* epochs that began since a line last named one */
    double offset;       /* steps in the epochs before this one */
    double epoch_origin; /* where a counter that runs on across epochs stood as this one began */
    double attempt_origin;
} Counter;

/* False for a line that repeats a step, or has none. */
bool counter_follow(Counter *counter, Count count, Position *position);
