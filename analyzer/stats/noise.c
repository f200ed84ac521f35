/* Measures the wander of block means at each scale, halving the series as it goes. Linear. */
#include "analyzer/stats/noise.h"

#include "parsers/model/values.h"

enum {
    LEAST_BLOCKS = 12 /* a median of fewer differences is itself mostly noise */
};

static const double SHORT_SERIES_DOUBT = 12; /* set by simulation */
static const double UNCORRELATED_STEPS = 16; /* values further apart tell no more each */

/* The median absolute difference of two normal values, in standard deviations of one. */
static const double MEDIAN_DIFFERENCE = 0.954;

/* By the median difference between neighbours, so that a few real changes do not count as noise. */
Noise noise_measure(const double *values, size_t count, double steps_apart) {
    /* A short series cannot show its own slow wander, so the benefit of the doubt goes to noise. */
    Noise noise = {.doubt = 1 + SHORT_SERIES_DOUBT /
                                    sqrt((double)count * fmin(steps_apart, UNCORRELATED_STEPS))};
    g_autofree double *means = g_memdup2(values, count * sizeof *values);
    g_autofree double *differences = g_new(double, count + 1);
    for (size_t blocks = count;
         noise.scales < NOISE_SCALES && blocks >= (noise.scales ? LEAST_BLOCKS : 2); blocks /= 2) {
        for (size_t i = 1; i < blocks; i++)
            differences[i - 1] = fabs(means[i] - means[i - 1]);
        noise.spread[noise.scales++] = median(differences, blocks - 1) / MEDIAN_DIFFERENCE;
        for (size_t i = 0; i < blocks / 2; i++)
            means[i] = (means[2 * i] + means[2 * i + 1]) / 2;
    }
    return noise;
}

static double noise_of_mean(const Noise *noise, double count) {
    double error = 0;
    for (int scale = 0; scale < noise->scales && (scale == 0 || (1 << scale) <= 2 * count);
         scale++) {
        error = fmax(error, noise->spread[scale] * sqrt(fmin((1 << scale) / count, 1)));
    }
    return error;
}

double noise_of_difference(const Noise *noise, double a, double b) {
    return noise->doubt * hypot(noise_of_mean(noise, a), noise_of_mean(noise, b));
}
