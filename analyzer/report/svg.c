/* Draws series of points as lines or columns. */
#include "analyzer/report/svg.h"

#include "analyzer/report/plot_labels.h"
#include "rules/units.h"

enum {
    COLOURS = 4,       /* the classes c0 to c3 of style.css */
    NARROWEST_BAND = 3 /* so that a short stall can be seen */
};

/* Of the axis: a line that moves less shows nothing but its level. Shares of time, which have an
 * axis of their own, jitter more than paces and clocks. */
static const double FLAT = 0.03, FLAT_SHARE = 0.1;

static void append_columns(GString *out, const Scale *scale, const GArray *points) {
    for (guint i = 0; i < points->len; i++) {
        double y = scale_y(scale, g_array_index(points, Point, i).mean);
        double width = (double)PLOT_WIDTH / points->len;
        g_string_append_printf(
            out, "<rect class=\"column\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            (i + 0.1) * width, y, 0.8 * width, PLOT_HEIGHT - y);
    }
}

/* Returns the number of the next colour. */
static int append_lines(GString *out, const Scale *scale, const GArray *points, int colour,
                        Plot plot) {
    g_autoptr(GString) peaks = g_string_new(NULL);
    for (guint i = 0; i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        double x = scale_x(scale, point->x);
        bool opens = i == 0 || point->x < point[-1].x;
        if (opens)
            g_string_append_printf(out, "%s<path class=\"line c%d\" d=\"M", i ? "\"/>" : "",
                                   colour++ % COLOURS);
        if (i == 0 && plot.spans)
            g_string_append_printf(out, "%.1f %.1f ", scale_x(scale, plot.x_first),
                                   scale_y(scale, point->mean));
        /* A step's time is drawn across the time that it took. */
        if (!opens && plot.spans)
            g_string_append_printf(out, "%.1f %.1f ", scale_x(scale, point[-1].x),
                                   scale_y(scale, point->mean));
        g_string_append_printf(out, "%.1f %.1f ", x, scale_y(scale, point->mean));
        if (plot_shows_peak(plot, point))
            g_string_append_printf(peaks, "M%.1f %.1fV%.1f", x, scale_y(scale, point->mean),
                                   scale_y(scale, point->peak));
    }
    g_string_append(out, points->len ? "\"/>" : "");
    if (peaks->len)
        g_string_append_printf(out, "<path class=\"peak c%d\" d=\"%s\"/>", (colour - 1) % COLOURS,
                               peaks->str);
    return colour;
}

static void append_flat(GString *out, Plot plot, const Scale *scale) {
    g_string_append_printf(out, "<p class=\"flat\">%s: flat at about ", plot.subject);
    units_append(out, plot.y_unit, (scale->lowest + scale->highest) / 2);
    g_string_append(out, ".</p>\n");
}

static bool has_one_line(const GPtrArray *series) {
    const GArray *points = series->pdata[0];
    for (guint i = 1; i < points->len; i++) {
        if (g_array_index(points, Point, i).x < g_array_index(points, Point, i - 1).x)
            return false;
    }
    return series->len == 1;
}

void svg_append(GString *out, Plot plot, const GPtrArray *series, const GArray *bands) {
    Scale scale = scale_fit(plot, series);
    if (!(scale.y_most > 0) || !isfinite(scale.y_most))
        return;
    bool alone = has_one_line(series);
    double flat = fmax(FLAT * scale.highest, FLAT_SHARE * plot.y_most);
    if (plot.subject && scale.highest - scale.lowest <= flat) {
        append_flat(out, plot, &scale);
        return;
    }
    g_string_append_printf(out, "<figure%s><figcaption>%s%s</figcaption>",
                           plot.small ? " class=\"small\"" : "", plot.caption,
                           scale.logarithmic ? " (log scale)" : "");
    g_autoptr(GString) grid = g_string_new(NULL);
    labels_append_y(out, grid, plot, &scale);
    g_string_append_printf(out,
                           "<svg role=\"img\" aria-label=\"chart\" viewBox=\"0 0 %d %d\" "
                           "preserveAspectRatio=\"none\">",
                           PLOT_WIDTH, PLOT_HEIGHT);
    g_string_append(out, grid->str);
    for (guint i = 0; bands && i < bands->len; i++) {
        const Band *band = &g_array_index(bands, Band, i);
        g_string_append_printf(
            out, "<rect class=\"band\" x=\"%.1f\" width=\"%.1f\" height=\"%d\"/>",
            scale_x(&scale, band->from),
            fmax(scale_x(&scale, band->to) - scale_x(&scale, band->from), NARROWEST_BAND),
            PLOT_HEIGHT);
    }
    int colour = 0;
    for (guint s = 0; s < series->len; s++) {
        if (plot.as_columns) {
            append_columns(out, &scale, series->pdata[s]);
        } else {
            colour = append_lines(out, &scale, series->pdata[s], colour, plot);
        }
    }
    for (guint s = 0; s < series->len; s++)
        labels_append_hover(out, plot, &scale, series->pdata[s], alone);
    g_string_append(out, "</svg>");
    labels_append_x(out, plot, &scale, series->pdata[0]);
    g_string_append(out, "</figure>\n");
}
