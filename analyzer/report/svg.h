/* Charts for the HTML report. The lines are SVG and stretch; the labels are HTML and do not, so
 * they stay legible on a phone. */
#pragma once

#include "analyzer/detect/charts.h"

typedef struct {
    const char *caption; /* ours, never the user's: it is not escaped */
    const char *x_unit, *y_unit;
    double x_most; /* 0 to fit the points */
    double y_most;
    bool small, as_columns;
    bool spans; /* a point holds from the one before, and its peak is marked */
} Plot;

/* A stretch of the axis that a finding covers. */
typedef struct {
    double from, to;
} Band;

/* `series` is of GArray of Point; a series starts a new line wherever x falls. `bands` may be NULL.
 */
void svg_append(GString *out, Plot plot, const GPtrArray *series, const GArray *bands);
