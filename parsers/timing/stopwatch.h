/* Turns readings into intervals: differences clocks and running means, and keeps both a log's
 * timer and its timestamps so that each can check the other. Constant time per reading. */
#pragma once

#include "parsers/timing/plan.h"

enum {
    WINDOW_HISTORY = 64
};

/* The seconds, and the seconds of data, in an epoch's first `done` steps. */
typedef struct {
    double done, seconds, data_seconds;
} Progress;

typedef struct {
    const LinePlan *plan;
    int window; /* Format.window */
    Timeline *timeline;
    Reading previous;
    Progress history[WINDOW_HISTORY]; /* a ring of this epoch's latest */
    unsigned history_count;
} Stopwatch;

void stopwatch_add(Stopwatch *watch, const Reading *reading, Position position);
