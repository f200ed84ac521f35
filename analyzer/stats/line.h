/* Lines through points: the level one, the best straight one, and the broken one through each. */
#pragma once

#include <stddef.h>

/* Of values[from] up to values[to], which is left out. */
double mean_between(const double *values, size_t from, size_t to);

typedef struct {
    double intercept, slope;
} Line;

/* By least squares. Level if every x is the same. */
Line line_fit(const double *x, const double *y, size_t count);

static inline double line_at(Line line, double x) {
    return line.intercept + line.slope * x;
}

/* Needs two points or more, with x rising. Past each end it goes on for one more segment's length,
 * and is level from there. */
double polyline_at(const double *x, const double *y, size_t count, double place);
