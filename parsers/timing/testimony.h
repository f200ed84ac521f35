/* What one column of numbers says of the pace, if it is taken to mean a given thing. */
#pragma once

#include "parsers/formats/format.h"
#include "parsers/timing/counter.h"

/* Two paces agree within this factor: a median of single steps lies so far under their mean. */
static const double AGREEMENT = 1.25;

/* The lines that advance the counter. */
typedef struct {
    const Position *at;
    guint count;
    Unit unit;
} Progression;

/* A number for each of those lines; NAN where it has none. */
typedef struct {
    const double *values;
    double quantum;
} Numbers;

/* How the numbers move, whatever they mean. */
typedef struct {
    guint count;
    double spacing; /* the usual steps from one to the next */
    bool once_an_epoch;
    bool constant;
    bool wanders;  /* they fall about as often as they rise, as no clock does */
    bool jitters;  /* they often rise and often fall, as no mean of many steps does */
    double growth; /* 1 if they grow in proportion to the steps, as a clock does; 0 if they fall */
    guint rises;   /* if they do nothing else, as a clock that started long before; else 0 */
    bool counts_down;  /* they fall in a straight line, as the time left does */
    bool settles;      /* they move less and less, as a running mean does */
    bool follows_span; /* they are small where few steps have passed since the line before */
} Behaviour;

Behaviour behaviour_of(const Progression *progression, Numbers numbers);

typedef struct {
    double usual; /* the median seconds per step; NAN if the numbers cannot mean that */
    double mean;
    double per_line; /* the median seconds between neighbouring lines, for a clock */
    guint intervals;
} Pace;

/* `meaning` is a field of time, FIELD_ETA or FIELD_CLOCK. */
Pace pace_if(const Progression *progression, Numbers numbers, const Behaviour *behaviour,
             Field meaning);
