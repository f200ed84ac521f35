/* The one selection algorithm behind every median and quantile: quickselect, split three ways, as a
 * rounded timer gives many equal values. */
#include "parsers/model/values.h"

/* Moves the values under `limit` to the front, and returns their end. It has no branch to
 * mispredict. */
static double *gather_below(double *values, const double *end, double limit) {
    double *below = values;
    for (double *at = values; at < end; at++) {
        double value = *at;
        *at = *below;
        *below = value;
        below += value < limit;
    }
    return below;
}

double quantile(double *values, size_t count, double share) {
    if (count == 0)
        return NAN;
    const double *wanted = values + (size_t)(share * (double)(count - 1) + 0.5);
    double *end = values + count;
    for (uint64_t round = 1; end - values > 1; round++) {
        /* Not the middle one, which a periodic run would make the largest each time. */
        double pivot = values[round * 2654435761U % (uint64_t)(end - values)];
        double *equal = gather_below(values, end, pivot);
        if (wanted < equal) {
            end = equal;
            continue;
        }
        values = gather_below(equal, end, nextafter(pivot, INFINITY));
        if (wanted < values || values == equal) /* only infinity and NAN leave none equal */
            return pivot;
    }
    return *wanted;
}
