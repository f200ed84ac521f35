/* The noise of a series whose values may be correlated, and the standard errors that follow. */
#pragma once

#include <stddef.h>

enum {
    NOISE_SCALES = 12 /* blocks of up to 2,048 values, as long as any series that is searched */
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
