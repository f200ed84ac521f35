/* The low end of a few neighbouring values, which spikes among them do not move. */
#pragma once

#include <stddef.h>

enum {
    ROLLING_WINDOW = 9 /* outvotes a burst of five spikes, yet follows a short ramp */
};

/* Just under the median, so that spikes on every other value leave it alone. Of up to
 * ROLLING_WINDOW values; NAN for none. */
float low_median(const float *values, size_t count);

/* trailing[i] becomes the low median of the window that ends at i. Linear. */
void rolling_low_median(const float *values, size_t count, float *trailing);

/* A floor that one fluke does not lower. INFINITY for fewer than two values. */
float second_lowest(const float *values, size_t count);
