/* Sums the tail relative to its first term, so that a tiny chance does not underflow. */
#include "analyzer/stats/binomial.h"

#include <math.h>

static const double NEGLIGIBLE_TERM = 1e-9; /* of the first; the terms only fall from there */

double binomial_log_tail(double hits, double trials, double chance) {
    if (chance >= 1 || hits <= trials * chance)
        return 0;
    int sign = 0;
    double first = lgamma_r(trials + 1, &sign) - lgamma_r(hits + 1, &sign) -
                   lgamma_r(trials - hits + 1, &sign) + hits * log(chance) +
                   (trials - hits) * log1p(-chance);
    double sum = 1;
    double term = 1;
    for (long k = (long)hits; k < (long)trials && term > NEGLIGIBLE_TERM; k++) {
        term *= (trials - (double)k) / (double)(k + 1) * chance / (1 - chance);
        sum += term;
    }
    return first + log(sum);
}
