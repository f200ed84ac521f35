/* Fits a scale with round ends to the points. */
#include "analyzer/report/plot.h"

#include "analyzer/report/ticks.h"

enum {
    Y_GAPS = 4,
    Y_GAPS_IF_SMALL = 2
};

/* Beyond this range one pause would flatten everything else. */
static const double LINEAR_RANGE = 40;

static const float NOTABLE_PEAK = 1.2F; /* nearer to its mean, a peak is noise */

bool plot_shows_peak(Plot plot, const Point *point) {
    return plot.spans &&
           fmaxf(point->peak, point->mean) > NOTABLE_PEAK * fminf(point->peak, point->mean);
}

Scale scale_fit(Plot plot, const GPtrArray *series) {
    Scale scale = {.x_most = plot.x_most, .lowest = INFINITY};
    for (guint s = 0; s < series->len; s++) {
        const GArray *points = series->pdata[s];
        for (guint i = 0; i < points->len; i++) {
            const Point *point = &g_array_index(points, Point, i);
            scale.x_most = plot.x_most > 0 ? plot.x_most : fmax(scale.x_most, point->x);
            scale.highest = fmax(scale.highest, fmaxf(point->mean, point->peak));
            scale.lowest = fmin(scale.lowest, fminf(point->mean, point->peak));
        }
    }
    double top = fmax(scale.highest, plot.y_most);
    scale.logarithmic = g_str_equal(plot.y_unit, "time") && !plot.as_columns && scale.lowest > 0 &&
                        top > LINEAR_RANGE * scale.lowest;
    if (scale.logarithmic) {
        scale.y_least = ticks_decade_below(scale.lowest);
        scale.y_most = ticks_decade_above(top);
    } else if (top > 0) {
        scale.y_gap = ticks_gap(plot.y_unit, top, plot.small ? Y_GAPS_IF_SMALL : Y_GAPS);
        scale.y_most = scale.y_gap * ceil(top / scale.y_gap);
    }
    return scale;
}

double scale_x(const Scale *scale, double x) {
    return scale->x_most > 0 ? CLAMP(x / scale->x_most, 0, 1) * PLOT_WIDTH : 0;
}

double scale_y(const Scale *scale, double y) {
    double share = scale->logarithmic
                       ? log(y / scale->y_least) / log(scale->y_most / scale->y_least)
                       : y / scale->y_most;
    return PLOT_HEIGHT * (1 - (share > 0 ? fmin(share, 1) : 0));
}
