/* Looks over a log's first timed lines to learn which of its clocks to trust. */
#pragma once

#include "parsers/timing/countdown.h"

#define NO_FIELD FIELD_COUNT

static const double FINE_TICKS = 5; /* timestamps serve where this many pass between lines */
static const double HOLE = 20;      /* strides between two lines: others were left out */

typedef struct {
    double stride;       /* the usual steps from one timed line to the next */
    double usual_lap;    /* the seconds from one line to the next, by an elapsed time; or NAN */
    Field time_means;    /* what FIELD_TIME turned out to be */
    double time_scale;   /* 0.001 where the other clocks show it to be milliseconds */
    Basis stand_in;      /* what serves for a timer that the log lacks; else BASIS_COUNT */
    bool sums_parts;     /* the timer is the sum of the sub-timers */
    bool data_is_a_copy; /* of the timer, to the last digit */
    bool data_is_apart;  /* the timer leaves the data time out */
    bool
        parts_span_lines; /* data time and sub-timers are for all the steps since the line before */
    Countdown countdown;  /* where an ETA stands in */
    Field timer;          /* the log's own best timer, or NO_FIELD */
    bool has_clock;       /* timestamps that advance with the steps */
    bool clock_leads;     /* they are the measurement, and the timer the check */
    bool confirmed;       /* two of the clocks agree */
    bool ambiguous;       /* FIELD_TIME could nearly as well mean something else */
    double quantum[FIELD_COUNT]; /* the finest seen, since trailing zeros are often dropped */
} LinePlan;

/* `readings` go with the progression's positions, and are rewritten as line_plan_apply does. False
 * if they hold no timing. */
bool line_plan_make(LinePlan *plan, const Progression *progression, Reading *readings);

/* Turns whatever times the line into one of the fields that the stopwatch knows. */
void line_plan_apply(const LinePlan *plan, Reading *reading, const Position *position);

Basis line_plan_basis(const LinePlan *plan);
