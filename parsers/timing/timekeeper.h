/* Turns one stream's readings into a timeline. It holds the first few thousand back to study them,
 * and times the rest as they come. */
#pragma once

#include "parsers/timing/plan.h"

/* What a line is to the step. */
typedef enum {
    LINE_WHOLE,   /* it holds all of it */
    LINE_COUNTS,  /* it has the counter, and others may add to it */
    LINE_FOLLOWS, /* it adds to the last that counted */
    LINE_LEADS,   /* it adds to the next */
} LineRole;

typedef struct Timekeeper Timekeeper;

/* `format` must outlive it. `steps_per_epoch` is the user's, or 0. */
Timekeeper *timekeeper_new(const Format *format, int steps_per_epoch);
void timekeeper_free(Timekeeper *keeper);

void timekeeper_add(Timekeeper *keeper, Reading *reading, LineRole role);

/* Intervals held so far. */
size_t timekeeper_size(const Timekeeper *keeper);

/* The timeline, without marks; it has no steps if nothing timed them. Caller frees. */
Timeline *timekeeper_finish(Timekeeper *keeper);
