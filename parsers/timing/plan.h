/* Looks over a log's first readings to learn how its counter runs and which clock to trust. */
#pragma once

#include "parsers/formats/format.h"
#include "parsers/model/timeline.h"

#define NO_FIELD FIELD_COUNT

typedef struct {
    bool has_counter;
    bool zero_based;      /* the first step is numbered 0 */
    bool epochs_by_reset; /* no line names the epoch, but the counter starts over at one length */
    double stride;        /* the usual steps from one line to the next */
    Unit unit;
    Field time_means;            /* what FIELD_TIME turned out to be */
    double time_scale;           /* 0.001 where the timestamps show it to be milliseconds */
    Field timer;                 /* the log's own best timer, or NO_FIELD */
    bool has_clock;              /* timestamps that advance with the steps */
    bool clock_leads;            /* they are the measurement, and the timer the check */
    bool mean_is_sound;          /* the running mean starts afresh with each epoch */
    double quantum[FIELD_COUNT]; /* the finest seen, since trailing zeros are often dropped */
} LinePlan;

/* May rewrite the readings' fields, as line_plan_apply does. False if they hold no timing. */
bool line_plan_make(LinePlan *plan, const Format *format, GArray *readings);

/* Gives FIELD_TIME its meaning, and turns a rate into a window. */
void line_plan_apply(const LinePlan *plan, Reading *reading);
