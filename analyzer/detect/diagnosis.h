/* All that the detectors make of one run. */
#pragma once

#include "analyzer/detect/budget.h"
#include "analyzer/detect/charts.h"
#include "analyzer/detect/stretch.h"

typedef struct {
    Figures summary;     /* of the whole run */
    GPtrArray *patterns; /* of Pattern, costliest first */
    GArray *stretches;   /* of Stretch: every plateau of every attempt, in order */
    GArray *charts;
    Amount budget[PART_COUNT]; /* with the patterns' seconds, these add up to the wall time */
    bool is_enough;            /* for "no finding" to mean "steady" */
    GArray *quoted;            /* of QuoteNeed */
} Diagnosis;

/* A record that the report shows under a pattern, or, with NULL, under the run. */
typedef struct {
    const Pattern *pattern;
    uint32_t record;
} QuoteNeed;
