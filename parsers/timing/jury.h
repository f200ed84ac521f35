/* Decides what each of a log's clocks and timers means. Every meaning that a column's name and
 * behaviour allow is tried, and the one on which another column agrees is kept. */
#pragma once

#include "parsers/timing/testimony.h"

typedef struct {
    Numbers numbers;

    /* What its name suggests: FIELD_CLOCK, _ELAPSED, _ETA, _RATE, _SAMPLE_RATE, _LAST, _WINDOW,
     * _INTERVAL, or FIELD_TIME for a bare time. */
    Field claim;
    bool sworn;    /* a page says so, and nothing else is tried */
    double unit;   /* the seconds in one of it; 0 if nothing says */
    double weight; /* up to 1: how surely its name says that it times the training */

    /* The verdict. */
    Behaviour behaviour;
    Field meaning;
    bool ambiguous; /* another meaning is nearly as likely */
    double scale;   /* turns its numbers into seconds */
    Pace pace;
    double support; /* 1 if another column agrees closely; less if it only leaves room */
    double belief;  /* 0 if it times nothing, or exceeds the log's own clock */
} Witness;

void jury_hear(const Progression *progression, Witness *witnesses, guint count);

static inline bool witness_is_confirmed(const Witness *witness) {
    const double close_agreement = 0.75;
    return witness->belief > 0 && witness->support >= close_agreement;
}
