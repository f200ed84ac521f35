/* What a chart of the HTML report shows, and the scale that places its points. */
#pragma once

#include "analyzer/detect/charts.h"

enum {
    PLOT_WIDTH = 1000,
    PLOT_HEIGHT = 200
};

typedef struct {
    const char *caption; /* ours, never the user's: it is not escaped */
    const char *subject; /* likewise; if set, a flat line gets a sentence on it and no panel */
    const char *x_unit, *y_unit;
    double x_first; /* where the first span begins */
    double x_most;  /* 0 to fit the points */
    double y_most;
    bool small, as_columns;
    bool spans;            /* a point holds from the one before, and its peak is marked */
    const GArray *numbers; /* of Point, or NULL: x is the log's counter at each point of the plot */
    const char *counter;   /* what that counts, such as "step" */
} Plot;

/* Whether the point's peak gets a stroke, and a mention on hover. */
bool plot_shows_peak(Plot plot, const Point *point);

typedef struct {
    double x_most, y_least, y_most;
    double y_gap;           /* between the labels of a linear axis */
    double lowest, highest; /* of all means and peaks */
    bool logarithmic;
} Scale;

/* `series` is of GArray of Point. */
Scale scale_fit(Plot plot, const GPtrArray *series);

/* From the left, and from the top. */
double scale_x(const Scale *scale, double x);
double scale_y(const Scale *scale, double y);
