/* Cuts a series into level stretches by seeded binary segmentation: O(n log n) for
 * each cut, and it finds a short slow stretch that a single cut would miss. */
#pragma once

#include <stddef.h>

enum {
    MOST_SEGMENTS = 48 /* bounds the search; a series with more has no levels to speak of */
};

typedef struct {
    size_t start[MOST_SEGMENTS + 1]; /* the last entry is the end of the series */
    double mean[MOST_SEGMENTS];
    size_t count;
} Segments;

/* Neighbours differ by at least `least_change`, and by more than the noise explains. */
Segments segments_find(const double *values, size_t count, double steps_apart, double least_change);

/* For changes so many that they would pass for noise: only that between neighbours counts. */
Segments segments_find_frequent(const double *values, size_t count, double least_change);

/* The part of the changes between segments that happens at their borders: 1 for true steps. */
double segments_suddenness(const Segments *segments, const double *values);

/* The sum of squared distances from each value to its segment's mean. */
double segments_misfit(const Segments *segments, const double *values);
