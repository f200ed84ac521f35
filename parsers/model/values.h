/* Medians and means of measurements, for the readers and the detectors alike. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdint.h>

/* The value with `share` of the others below it; NAN if there are none. Reorders. Linear. */
double quantile(double *values, size_t count, double share);

/* The same for a GArray of double. */
static inline double quantile_of(GArray *values, double share) {
    return quantile((double *)values->data, values->len, share);
}

static inline GArray *values_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(double));
}

/* Leaves out NAN, which stands for a figure that was not measured. */
static inline void values_add(GArray *values, double value) {
    if (!isnan(value))
        g_array_append_val(values, value);
}

/* The upper one of an even count. */
static inline double median(double *values, size_t count) {
    return quantile(values, count, 0.5);
}

typedef struct {
    double sum, weight;
} Mean;

static inline void mean_add(Mean *mean, double value, double weight) {
    if (!isnan(value)) {
        mean->sum += value * weight;
        mean->weight += weight;
    }
}

static inline double mean_of(Mean mean) {
    return mean.weight > 0 ? mean.sum / mean.weight : NAN;
}

static inline int32_t common_divisor(int32_t a, int32_t b) {
    while (b > 0) {
        int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}
