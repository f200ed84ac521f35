/* Finds the period of some events by following it from each to the next. That needs no fixed phase,
 * so it survives restarts of the count that nothing marks. Linear in the events. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The steps in which an event may lie. */
typedef struct {
    int64_t low, high;
    int64_t end; /* the last step watched before a break, across which no period runs */
} Place;

typedef struct {
    const Place *places; /* in order */
    size_t count;
    double watched; /* steps in which an event would have shown */
    int stride;     /* the usual steps from one observation to the next */
    bool sampled;   /* the steps between observations were not watched */
    int expected;   /* a period to try first, which keeps a tie; under 2 if there is none */
} Trail;

typedef struct {
    int period;      /* in steps; 0 if there is none */
    unsigned hits;   /* times that an event came a period after another */
    unsigned trials; /* times that it would have shown */
    double chance;   /* of a hit, were there no period */
    double log_odds; /* of so many hits by chance, allowing for the periods tried */
} Rhythm;

/* The period with the most hits. The caller judges whether they are enough. */
Rhythm rhythm_find(const Trail *trail);

/* Sets in_step[p] for each place that has another a period before or after it. */
void rhythm_mark(const Trail *trail, int period, bool *in_step);

/* Whether events every `period` steps show every `seen` when only each stride-th is watched. */
bool rhythm_could_alias(int period, int stride, int seen);
