/* Where a run's wall time went, beside what its patterns lost. */
#pragma once

typedef enum {
    PART_STARTUP,
    PART_HEALTHY,
    PART_EVALUATION,
    PART_UNACCOUNTED,
    PART_COUNT
} BudgetPart;

/* Seconds, the standard error of their mean per step, and their share of the wall time. */
typedef struct {
    double seconds, error, share;
} Amount;

static inline const char *budget_part_name(BudgetPart part) {
    static const char *const names[PART_COUNT] = {"startup", "healthy", "evaluation",
                                                  "unaccounted"};
    return names[part];
}
