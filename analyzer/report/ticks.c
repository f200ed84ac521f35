/* What is round depends on the unit: 30 s and 512 MiB are, and 50 s and 500 MiB are not. */
#include "analyzer/report/ticks.h"

#include <glib.h>
#include <math.h>

static const double SLACK = 1 - 1e-6; /* so that a value that is round already counts as such */
static const double DAY = 86400;

static const double CLOCK_GAPS[] = {15,   30,   60,   120,   300,   600,  900,
                                    1800, 3600, 7200, 10800, 21600, 43200};
static const double CLOCK_DECADES[] = {10, 60, 600, 3600, 43200};

/* 1, 2 or 5 times a power of ten. */
static double decimal_gap(double least) {
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

double ticks_gap(const char *unit, double range, int most_gaps) {
    double least = SLACK * range / most_gaps;
    if (g_str_equal(unit, "mib"))
        return exp2(ceil(log2(least)));
    if (g_str_equal(unit, "count"))
        return fmax(decimal_gap(least), 1);
    if (!g_str_equal(unit, "time") || least <= CLOCK_DECADES[0])
        return decimal_gap(least);
    for (size_t i = 0; i < G_N_ELEMENTS(CLOCK_GAPS); i++) {
        if (CLOCK_GAPS[i] >= least)
            return CLOCK_GAPS[i];
    }
    return DAY * fmax(decimal_gap(least / DAY), 1);
}

double ticks_decade_below(double seconds) {
    for (size_t i = G_N_ELEMENTS(CLOCK_DECADES); i-- > 0;) {
        if (CLOCK_DECADES[i] <= seconds)
            return CLOCK_DECADES[i];
    }
    return pow(10, floor(log10(seconds)));
}

double ticks_decade_above(double seconds) {
    if (seconds <= CLOCK_DECADES[0])
        return pow(10, ceil(log10(SLACK * seconds)));
    for (size_t i = 0; i < G_N_ELEMENTS(CLOCK_DECADES); i++) {
        if (CLOCK_DECADES[i] >= seconds)
            return CLOCK_DECADES[i];
    }
    return DAY * pow(10, ceil(log10(seconds / DAY)));
}
