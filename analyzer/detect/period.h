/* Finds the period of a set of spikes by following it from each spike to the next. That needs no
 * fixed phase, so it survives epochs that the log does not mark. Linear in the spikes. */
#pragma once

#include "analyzer/detect/series.h"

typedef struct {
    int steps;       /* 0 if there is none */
    guint hits;      /* times that a spike came a period after another */
    guint trials;    /* times that the log would have shown it */
    double chance;   /* of a hit, were there no period */
    double log_odds; /* of so many hits by chance, allowing for the periods tried */
} Period;

/* `members` is of guint: indexes into the series' spikes, in order. */
Period period_find(const Series *series, const GArray *members);

/* Sets in_step[m] for each member that has another a period before or after it. */
void period_mark(const Series *series, const GArray *members, int period, bool *in_step);

/* Whether spikes every `steps` would be seen with that period in a log of this stride. */
bool period_could_alias(const Series *series, int steps, int period);

bool is_plausible_worker_count(int count);
