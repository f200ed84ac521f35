/* The list of charts, and the points in each. */
#include "analyzer/detect/chart_points.h"

static void chart_clear(gpointer chart) {
    g_array_unref(((Chart *)chart)->points);
}

GArray *charts_new(void) {
    GArray *charts = g_array_new(FALSE, FALSE, sizeof(Chart));
    g_array_set_clear_func(charts, chart_clear);
    return charts;
}

GArray *chart_add(GArray *charts, const char *name, const Pattern *pattern) {
    Chart chart = {name, pattern, g_array_new(FALSE, FALSE, sizeof(Point)), false};
    g_array_append_val(charts, chart);
    return chart.points;
}

void bucket_flush(Bucket *bucket, GArray *points, double x) {
    if (bucket->mean.weight > 0)
        g_array_append_vals(points, &(Point){x, (float)mean_of(bucket->mean), (float)bucket->peak},
                            1);
    *bucket = (Bucket){0};
}
