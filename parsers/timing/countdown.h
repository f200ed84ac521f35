/* Times steps by a log's estimate of the time left, for want of any other clock. */
#pragma once

#include "parsers/timing/jury.h"

typedef enum {
    TO_EACH_TOTAL, /* that is on its line */
    TO_LAST_EPOCH,
    TO_LAST_STEP,
} CountdownEnd;

typedef struct {
    CountdownEnd end;
    double last_step;
    bool counts_from_zero; /* the epochs */
    bool of_single_steps;  /* it is the last step's time, multiplied by the steps left */
} Countdown;

/* `readings` go with the progression's positions. */
Countdown countdown_study(const Progression *progression, const Reading *readings,
                          const Witness *eta);

/* NAN if the line lacks a total that is needed. */
double countdown_steps_left(const Countdown *countdown, const Reading *reading,
                            const Position *position);
