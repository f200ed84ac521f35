#include "analyzer/detect/stats.h"

enum {
    LEAST_BLOCKS = 12
};

static const double SHORT_SERIES_DOUBT = 12; /* set by simulation */

/* The median absolute difference of two normal values, in standard deviations of one. */
static const double MEDIAN_DIFFERENCE = 0.954;

double stats_log_binomial_tail(double hits, double trials, double chance) {
    if (chance >= 1 || hits <= trials * chance)
        return 0;
    int sign = 0;
    double first = lgamma_r(trials + 1, &sign) - lgamma_r(hits + 1, &sign) -
                   lgamma_r(trials - hits + 1, &sign) + hits * log(chance) +
                   (trials - hits) * log1p(-chance);
    double sum = 1;
    double term = 1;
    for (long k = (long)hits; k < (long)trials && term > 1e-9; k++) {
        term *= (trials - (double)k) / (double)(k + 1) * chance / (1 - chance);
        sum += term;
    }
    return first + log(sum);
}

Line stats_fit_line(const double *x, const double *y, size_t count) {
    Mean mean_x = {0};
    Mean mean_y = {0};
    for (size_t i = 0; i < count; i++) {
        mean_add(&mean_x, x[i], 1);
        mean_add(&mean_y, y[i], 1);
    }
    double products = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double dx = x[i] - mean_of(mean_x);
        products += dx * (y[i] - mean_of(mean_y));
        squares += dx * dx;
    }
    double slope = squares > 0 ? products / squares : 0;
    return (Line){mean_of(mean_y) - slope * mean_of(mean_x), slope};
}

/* By the median difference between neighbours, so that a few real changes do not count as noise. */
Noise noise_measure(const double *values, size_t count, double steps_apart) {
    /* A short series cannot show its own slow wander, so the benefit of the doubt goes to noise. */
    Noise noise = {.doubt = 1 + SHORT_SERIES_DOUBT / sqrt((double)count * fmin(steps_apart, 16))};
    g_autofree double *means = g_memdup2(values, count * sizeof *values);
    g_autofree double *differences = g_new(double, count + 1);
    for (size_t blocks = count;
         noise.scales < NOISE_SCALES && blocks >= (noise.scales ? LEAST_BLOCKS : 2); blocks /= 2) {
        for (size_t i = 1; i < blocks; i++)
            differences[i - 1] = fabs(means[i] - means[i - 1]);
        noise.spread[noise.scales++] = quantile(differences, blocks - 1, 0.5) / MEDIAN_DIFFERENCE;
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
