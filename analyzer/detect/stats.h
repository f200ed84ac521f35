/* The statistics that the detectors share. */
#pragma once

#include "parsers/model/values.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

/* The natural log of the chance of `hits` or more in `trials`. */
double stats_log_binomial_tail(double hits, double trials, double chance);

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
