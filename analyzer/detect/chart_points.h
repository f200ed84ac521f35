/* A chart, and the gathering of many values into each of its points. */
#pragma once

#include "analyzer/detect/pattern.h"

enum {
    MOST_POINTS = 360 /* about two pixels each */
};

typedef struct {
    double x;
    float mean, peak; /* the peak of a throughput is its lowest */
} Point;

typedef struct {
    const char *name;       /* docs/store.md lists them */
    const Pattern *pattern; /* NULL if it is of the whole run */
    GArray *points;
    bool of_pace; /* else of telemetry */
} Chart;

/* Of Chart, which it owns. */
GArray *charts_new(void);

/* Returns the new chart's points. */
GArray *chart_add(GArray *charts, const char *name, const Pattern *pattern);

/* Gathers values into one point. */
typedef struct {
    Mean mean;
    double peak;
} Bucket;

static inline void bucket_add(Bucket *bucket, double value, double weight) {
    mean_add(&bucket->mean, value, weight);
    bucket->peak = value > bucket->peak ? value : bucket->peak;
}

/* Appends the point, unless the bucket is empty, and empties it. */
void bucket_flush(Bucket *bucket, GArray *points, double x);

/* Whether value i of `count` is the last of one of so many equal buckets. */
static inline bool ends_bucket(guint i, guint count, guint buckets) {
    return count <= buckets || (uint64_t)(i + 1) * buckets / count != (uint64_t)i * buckets / count;
}
