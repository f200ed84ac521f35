/* Scales series of points, and draws them as lines or columns. */
#include "analyzer/report/svg.h"

#include "rules/units.h"

enum {
    WIDTH = 1000,
    HEIGHT = 200,
    COLOURS = 4,       /* the classes c0 to c3 of style.css */
    NARROWEST_BAND = 3 /* so that a short stall can be seen */
};

/* Beyond this range one pause would flatten everything else. */
static const double LINEAR_RANGE = 40;

/* A peak nearer than this to its mean is noise, and gets no stroke. */
static const float MARKED_PEAK = 1.2F;

typedef struct {
    double x_most, y_least, y_most;
    bool logarithmic;
} Scale;

static Scale fit(Plot plot, const GPtrArray *series) {
    Scale scale = {plot.x_most, INFINITY, plot.y_most, false};
    for (guint s = 0; s < series->len; s++) {
        const GArray *points = series->pdata[s];
        for (guint i = 0; i < points->len; i++) {
            const Point *point = &g_array_index(points, Point, i);
            scale.x_most = plot.x_most > 0 ? plot.x_most : fmax(scale.x_most, point->x);
            scale.y_most = fmax(scale.y_most, fmaxf(point->mean, point->peak));
            scale.y_least = fmin(scale.y_least, point->mean);
        }
    }
    scale.logarithmic = g_str_equal(plot.y_unit, "time") && !plot.as_columns && scale.y_least > 0 &&
                        scale.y_most > LINEAR_RANGE * scale.y_least;
    scale.y_least = scale.logarithmic ? scale.y_least / 2 : 0;
    return scale;
}

static double x_of(const Scale *scale, double x) {
    return scale->x_most > 0 ? CLAMP(x / scale->x_most, 0, 1) * WIDTH : 0;
}

static double y_of(const Scale *scale, double y) {
    double share = scale->logarithmic
                       ? log(y / scale->y_least) / log(scale->y_most / scale->y_least)
                       : y / scale->y_most;
    return HEIGHT * (1 - (share > 0 ? fmin(share, 1) : 0));
}

static void append_columns(GString *out, const Scale *scale, const GArray *points) {
    for (guint i = 0; i < points->len; i++) {
        double y = y_of(scale, g_array_index(points, Point, i).mean);
        double width = (double)WIDTH / points->len;
        g_string_append_printf(
            out, "<rect class=\"column\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            (i + 0.1) * width, y, 0.8 * width, HEIGHT - y);
    }
}

/* Returns the number of the next colour. */
static int append_lines(GString *out, const Scale *scale, const GArray *points, int colour,
                        bool with_peaks) {
    g_autoptr(GString) peaks = g_string_new(NULL);
    for (guint i = 0; i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        double x = x_of(scale, point->x);
        bool opens = i == 0 || point->x < point[-1].x;
        if (opens)
            g_string_append_printf(out, "%s<path class=\"line c%d\" d=\"M", i ? "\"/>" : "",
                                   colour++ % COLOURS);
        if (i == 0 && with_peaks)
            g_string_append_printf(out, "0 %.1f ", y_of(scale, point->mean));
        /* A step's time is drawn across the time that it took. */
        if (!opens && with_peaks)
            g_string_append_printf(out, "%.1f %.1f ", x_of(scale, point[-1].x),
                                   y_of(scale, point->mean));
        g_string_append_printf(out, "%.1f %.1f ", x, y_of(scale, point->mean));
        if (with_peaks &&
            fmaxf(point->peak, point->mean) > MARKED_PEAK * fminf(point->peak, point->mean))
            g_string_append_printf(peaks, "M%.1f %.1fV%.1f", x, y_of(scale, point->mean),
                                   y_of(scale, point->peak));
    }
    g_string_append(out, points->len ? "\"/>" : "");
    if (peaks->len)
        g_string_append_printf(out, "<path class=\"peak c%d\" d=\"%s\"/>", (colour - 1) % COLOURS,
                               peaks->str);
    return colour;
}

static void append_labels(GString *out, const char *axis, const char *unit, double first,
                          double middle, double last) {
    g_string_append_printf(out, "<div class=\"%s\">", axis);
    const double values[] = {first, middle, last};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_string_append(out, "<span>");
        units_append(out, unit, values[i]);
        g_string_append(out, "</span>");
    }
    g_string_append(out, "</div>");
}

void svg_append(GString *out, Plot plot, const GPtrArray *series, const GArray *bands) {
    Scale scale = fit(plot, series);
    if (!(scale.y_most > 0))
        return;
    g_string_append_printf(out, "<figure%s><figcaption>%s%s</figcaption>",
                           plot.small ? " class=\"small\"" : "", plot.caption,
                           scale.logarithmic ? " (log scale)" : "");
    append_labels(out, "y", plot.y_unit, scale.y_most,
                  plot.small          ? NAN
                  : scale.logarithmic ? sqrt(scale.y_most * scale.y_least)
                                      : scale.y_most / 2,
                  scale.y_least);
    g_string_append_printf(out,
                           "<svg role=\"img\" aria-label=\"chart\" viewBox=\"0 0 %d %d\" "
                           "preserveAspectRatio=\"none\">",
                           WIDTH, HEIGHT);
    for (guint i = 0; bands && i < bands->len; i++) {
        const Band *band = &g_array_index(bands, Band, i);
        g_string_append_printf(
            out, "<rect class=\"band\" x=\"%.1f\" width=\"%.1f\" height=\"%d\"/>",
            x_of(&scale, band->from),
            fmax(x_of(&scale, band->to) - x_of(&scale, band->from), NARROWEST_BAND), HEIGHT);
    }
    int colour = 0;
    for (guint s = 0; s < series->len; s++) {
        if (plot.as_columns) {
            append_columns(out, &scale, series->pdata[s]);
        } else {
            colour = append_lines(out, &scale, series->pdata[s], colour, plot.spans);
        }
    }
    g_string_append(out, "</svg>");
    append_labels(out, "x", plot.x_unit, 0, plot.as_columns ? NAN : scale.x_most / 2, scale.x_most);
    g_string_append(out, "</figure>\n");
}
