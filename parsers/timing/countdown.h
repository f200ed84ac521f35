/* Times steps by a log's estimate of the time left, for want of any other clock. */
#pragma once

#include "parsers/timing/jury.h"

typedef struct {
    double last_step;     /* that it counts down to; NAN if that is each line's total */
    bool of_single_steps; /* it is the last step's time, multiplied by the steps left */
} Countdown;

/* `readings` go with the progression's positions. */
Countdown countdown_study(const Progression *progression, const Reading *readings,
                          const Witness *eta);

static inline double countdown_steps_left(const Countdown *countdown, const Position *position) {
    return isnan(countdown->last_step) ? position->remaining
                                       : countdown->last_step - position->step;
}
