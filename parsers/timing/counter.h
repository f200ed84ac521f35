/* Follows a log's step counter through epochs, repeats and restarts. */
#pragma once

#include "parsers/timing/plan.h"

/* Zero it first. */
typedef struct {
    bool started;
    bool restarts_each_epoch; /* it has been seen to */
    double counter;           /* as last printed */
    double total;
    double epoch;        /* as last printed, or NAN */
    int epoch_number;    /* as reported: printed, or else counted */
    double offset;       /* steps in the epochs before this one */
    double epoch_origin; /* where a counter that runs on across epochs stood as this one began */
    unsigned restarts;
} LineCounter;

/* Where one reading lies. */
typedef struct {
    int32_t step, epoch, epoch_step;
    double advance; /* steps since the reading before */
    double unseen;  /* more steps that may have passed at an epoch's end, its length unknown */
    double done;    /* steps finished in this epoch */
    uint32_t flags;
} Position;

/* False for a line that repeats a step. `restarts` counts the job's starts so far;
 * `epoch_length` is 0 if unknown. */
bool line_counter_follow(LineCounter *state, const LinePlan *plan, const Reading *reading,
                         unsigned restarts, int epoch_length, Position *position);
