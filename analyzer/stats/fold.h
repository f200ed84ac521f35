/* Folds a series at a period, and foretells from the last few rounds where the next wait falls. It
 * needs no threshold, and follows a phase that slips. Each forecast is made before its value is
 * seen, so noise cannot fit itself. Costs the beats times the period. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FOLD_LONGEST = 64
};

/* One observation. */
typedef struct {
    int32_t last; /* the last step that it covers, on the axis to fold */
    int steps;
    float value; /* how much slower than its neighbours; NAN if it holds something else too */
} Beat;

typedef struct {
    double correlation; /* of the forecasts with the values */
    double errors;      /* the same in standard errors */
} Fold;

/* If `waits` is given, it receives the waits foretold for each beat. */
Fold fold_at(const Beat *beats, size_t count, int period, uint8_t *waits);
