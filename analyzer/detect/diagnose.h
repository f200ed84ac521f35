/* One ordered pass over a run: the patterns compete, and each second goes to one of them.
 * It reads nothing but the run, so runs may be diagnosed on several threads. */
#pragma once

#include "analyzer/detect/charts.h"

/* Seconds, and the standard error of their mean per step. */
typedef struct {
    double seconds, error;
} Amount;

typedef enum {
    PART_STARTUP,
    PART_HEALTHY,
    PART_EVALUATION,
    PART_UNACCOUNTED,
    PART_COUNT
} BudgetPart;

typedef struct {
    Figures summary;     /* of the whole run */
    GPtrArray *patterns; /* of Pattern, costliest first */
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

Diagnosis *diagnose(const Run *run);
void diagnosis_free(Diagnosis *diagnosis);

const char *budget_part_name(BudgetPart part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)
