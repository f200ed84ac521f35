/* Places labels by percentages, and gives values as titles, so that the page needs no script. */
#include "analyzer/report/plot_labels.h"

#include "analyzer/report/ticks.h"
#include "rules/units.h"

enum {
    X_GAPS = 5,         /* with more, labels touch on a phone */
    MOST_Y_LABELS = 12, /* decades; only a broken log spans more */
    LABEL_ROOM = 150,   /* of the plot's width, between two labels' middles */
    END_ROOM = 220,     /* the same beside the last, which stands left of its place */
    HOVER_WIDTH = 12,   /* narrower boxes are hard to point at, and fatten the page */
    HOVER_HEIGHT = 24
};

static void append_label(GString *out, const char *side, double share, const char *unit,
                         double value) {
    g_string_append_printf(out, "<span style=\"%s:%.1f%%\">", side, 100 * share);
    units_append(out, unit, value);
    g_string_append(out, "</span>");
}

void labels_append_y(GString *out, GString *grid, Plot plot, const Scale *scale) {
    g_string_append(out, "<div class=\"y\">");
    double value = scale->y_least;
    for (int n = 1; n <= MOST_Y_LABELS; n++) {
        double y = scale_y(scale, value);
        append_label(out, "top", y / PLOT_HEIGHT, plot.y_unit, value);
        if (n > 1)
            g_string_append_printf(grid, "<path class=\"grid\" d=\"M0 %.1fH%d\"/>", y, PLOT_WIDTH);
        if (y < 1)
            break;
        value = scale->logarithmic ? ticks_decade_above(2 * value) : n * scale->y_gap;
    }
    g_string_append(out, "</div>");
}

static double x_at(const GArray *points, guint i) {
    return g_array_index(points, Point, i).x;
}

/* Round counts, each where the run reached it: they crowd where it was fast. */
static void append_counter(GString *out, Plot plot, const Scale *scale, const GArray *points) {
    double first = x_at(plot.numbers, 0);
    double gap = ticks_gap("count", fmax(x_at(plot.numbers, points->len - 1) - first, 1), X_GAPS);
    g_string_append_printf(out, "<div class=\"counter\">%s</div><div class=\"x\">", plot.counter);
    double taken = -LABEL_ROOM;
    for (guint i = 1; i < points->len; i++) {
        double from = x_at(plot.numbers, i - 1);
        double to = x_at(plot.numbers, i);
        double round = gap * floor(to / gap);
        if (round <= from)
            continue;
        double x = scale_x(scale, x_at(points, i) - (x_at(points, i) - x_at(points, i - 1)) *
                                                        (to - round) / (to - from));
        if (x >= taken + LABEL_ROOM) {
            append_label(out, "left", x / PLOT_WIDTH, "count", round);
            taken = x;
        }
    }
    g_string_append(out, "</div>");
}

/* A column's label stands under its middle. */
static void append_column_labels(GString *out, Plot plot, const GArray *points) {
    guint every = (guint)ticks_gap("count", points->len, 2 * X_GAPS);
    for (guint i = 0; i < points->len; i += every)
        append_label(out, "left", (i + 0.5) / points->len, plot.x_unit, x_at(points, i));
}

void labels_append_x(GString *out, Plot plot, const Scale *scale, const GArray *points) {
    g_string_append(out, "<div class=\"x\">");
    if (plot.as_columns) {
        append_column_labels(out, plot, points);
    } else if (scale->x_most > 0) {
        double gap = ticks_gap(plot.x_unit, scale->x_most, X_GAPS);
        for (int n = 0; n < X_GAPS && scale_x(scale, n * gap) <= PLOT_WIDTH - END_ROOM; n++)
            append_label(out, "left", n * gap / scale->x_most, plot.x_unit, n * gap);
        append_label(out, "right", 0, plot.x_unit, scale->x_most);
    }
    g_string_append(out, "</div>");
    if (plot.numbers)
        append_counter(out, plot, scale, points);
}

/* Of several points, the one that strays furthest is what the eye points at. */
static guint most_striking(const GArray *points, guint from, guint to, bool low_is_bad) {
    guint found = from;
    for (guint i = from + 1; i <= to; i++) {
        float beyond =
            g_array_index(points, Point, i).peak - g_array_index(points, Point, found).peak;
        found = (low_is_bad ? beyond < 0 : beyond > 0) ? i : found;
    }
    return found;
}

static void append_title(GString *out, Plot plot, const GArray *points, guint i) {
    const Point *point = &g_array_index(points, Point, i);
    g_string_append(out, "<title>");
    units_append(out, plot.y_unit, point->mean);
    if (plot_shows_peak(plot, point))
        units_append(g_string_append(out, ", at worst "), plot.y_unit, point->peak);
    units_append(g_string_append(out, " at "), plot.x_unit, point->x);
    if (plot.numbers) {
        double last = x_at(plot.numbers, i);
        double first = i ? x_at(plot.numbers, i - 1) + 1 : last;
        g_string_append_printf(out, ", %s", plot.counter);
        if (first < last)
            g_string_append_printf(out, "s %.0f to", first);
        g_string_append_printf(out, " %.0f", last);
    }
    g_string_append(out, "</title>");
}

void labels_append_hover(GString *out, Plot plot, const Scale *scale, const GArray *points,
                         bool alone) {
    double left = scale_x(scale, plot.x_first);
    for (guint from = 0, i = 0; i < points->len; i++) {
        double right = plot.as_columns ? (i + 1.0) * PLOT_WIDTH / points->len
                                       : scale_x(scale, x_at(points, i));
        bool ends_line = i + 1 == points->len || x_at(points, i + 1) < x_at(points, i);
        if (right - left < HOVER_WIDTH && !ends_line)
            continue;
        guint shown = most_striking(points, from, i, g_str_equal(plot.y_unit, "amount"));
        double y = scale_y(scale, g_array_index(points, Point, shown).mean);
        g_string_append_printf(
            out, "<rect class=\"tip\" x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%d\">", left,
            alone ? 0 : y - HOVER_HEIGHT / 2.0, ceil(fmax(right - left, 1)),
            alone ? PLOT_HEIGHT : HOVER_HEIGHT);
        append_title(out, plot, points, shown);
        g_string_append(out, "</rect>");
        left = ends_line ? 0 : right;
        from = i + 1;
    }
}
