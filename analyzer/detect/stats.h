/* The statistics that the detectors share. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>

/* The value with `share` of the others below it; NAN if there are none. Reorders. Linear. */
double stats_quantile(double *values, size_t count, double share);

/* The same for a GArray of double. */
static inline double stats_quantile_of(GArray *values, double share) {
    return stats_quantile((double *)values->data, values->len, share);
}

static inline GArray *stats_values_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(double));
}

/* Leaves out NAN, which stands for a figure that was not measured. */
static inline void stats_values_add(GArray *values, double value) {
    if (!isnan(value))
        g_array_append_val(values, value);
}

/* The natural log of the chance of `hits` or more in `trials`. */
double stats_log_binomial_tail(double hits, double trials, double chance);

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

typedef struct {
    double intercept, slope;
} Line;

Line stats_fit_line(const double *x, const double *y, size_t count);

enum {
    NOISE_SCALES = 12
};

/* How far means of 1, 2, 4... neighbouring values wander. Autocorrelation shows as a slow fall. */
typedef struct {
    double spread[NOISE_SCALES];
    int scales;
    double doubt; /* a factor on every error */
} Noise;

/* `steps_apart` is how many training steps lie between neighbouring values. */
Noise noise_measure(const double *values, size_t count, double steps_apart);

/* The standard error of the difference between means of `a` and of `b` neighbouring values. */
double noise_of_difference(const Noise *noise, double a, double b);
