/* Means, least squares and interpolation, each linear in the points. */
#include "analyzer/stats/line.h"

#include "parsers/model/values.h"

double mean_between(const double *values, size_t from, size_t to) {
    double sum = 0;
    for (size_t i = from; i < to; i++)
        sum += values[i];
    return sum / (double)(to - from);
}

Line line_fit(const double *x, const double *y, size_t count) {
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

double polyline_at(const double *x, const double *y, size_t count, double place) {
    size_t k = 1;
    while (k + 1 < count && x[k] < place)
        k++;
    double share = CLAMP((place - x[k - 1]) / (x[k] - x[k - 1]), -1, 2);
    return y[k - 1] + share * (y[k] - y[k - 1]);
}
