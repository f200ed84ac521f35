/* The report as text to paste, with charts that survive pasting. */
#include "analyzer/report/axes.h"
#include "analyzer/report/document.h"
#include "analyzer/report/layout.h"
#include "analyzer/report/writers.h"
#include "analyzer/store/load.h"
#include "rules/units.h"

enum {
    MOST_CHARACTERS = 30000, /* Discourse refuses a post of more than 32,000 */
    ROWS = 6,
    COLUMNS = 60, /* with its labels, a chart fits 80 columns */
    WIDEST_BAR = 4,
    LEAST_POINTS = 3 /* fewer have no shape */
};

/* The axis is also labelled here, near the healthy level, which one odd column cannot move. */
static const double LOW_QUANTILE = 0.1;

typedef struct {
    double value[COLUMNS + 1];
    char mark[COLUMNS + 1];
    size_t count;
} Bars;

/* Of two values: the worse, where the spikes are the point. NULL takes means, which show a level.
 */
typedef double (*Worse)(double, double);

static void bars_add(Bars *bars, const GArray *points, size_t room, Worse worse, char mark) {
    size_t columns = points->len >= room
                         ? room
                         : points->len * MIN(room / MAX(points->len, 1), (size_t)WIDEST_BAR);
    for (size_t c = 0; c < columns; c++) {
        size_t from = c * points->len / columns;
        size_t to = MAX((c + 1) * points->len / columns, from + 1);
        double value = worse ? NAN : 0;
        for (size_t i = from; i < to; i++) {
            const Point *point = &g_array_index(points, Point, i);
            value = worse ? worse(value, point->peak) : value + point->mean / (double)(to - from);
        }
        bars->mark[bars->count] = mark;
        bars->value[bars->count++] = value;
    }
}

static bool is_flat(const Bars *bars, double top) {
    for (size_t c = 1; c < bars->count; c++) {
        if (lround(bars->value[c] / top * ROWS) != lround(bars->value[0] / top * ROWS))
            return false;
    }
    return true;
}

/* NULL if it would be a plain block. */
static char *draw(const Bars *bars, const char *unit, double top, const char *left,
                  const char *right) {
    for (size_t c = 0; c < bars->count; c++)
        top = fmax(top, bars->value[c]);
    if (is_flat(bars, top))
        return NULL;
    double sorted[COLUMNS + 1];
    memcpy(sorted, bars->value, sizeof sorted);
    double low = quantile(sorted, bars->count, LOW_QUANTILE);
    long low_row = MAX(lround(low / top * ROWS), 1);
    GString *out = g_string_new("```text\n");
    for (long row = ROWS; row >= 1; row--) {
        g_autofree char *label = units_format(unit, row == ROWS                 ? top
                                                    : row == low_row && low > 0 ? low
                                                                                : NAN);
        g_string_append_printf(out, "%12s |", label);
        for (size_t c = 0; c < bars->count; c++) {
            bool filled =
                lround(bars->value[c] / top * ROWS) >= row || (row == 1 && bars->value[c] > 0);
            g_string_append_c(out, filled ? bars->mark[c] : ' ');
        }
        g_string_append_c(out, '\n');
    }
    g_string_append_printf(out, "%14s%s %*s\n```", "", left,
                           (int)MAX((glong)bars->count - layout_width(left) - 1, 0), right);
    return g_string_free(out, FALSE);
}

static char *telemetry_chart(Store *store, int64_t id, const char *pattern) {
    static const struct {
        const char *pattern, *chart, *unit, *caption;
    } kinds[] = {
        {"gpu-throttle", "gpu_clock", "count", "GPU clock in MHz"},
        {"gpu-memory", "gpu_memory", "mib", "GPU memory"},
        {"disk-wait", "io_wait", "count", "% of time waiting for the disk"},
        {"disk-wait", "disk_busy", "count", "% of time the disk is busy"},
        {NULL, "gpu_util", "count", "GPU use in %"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(GArray) points = !kinds[i].pattern || g_strcmp0(kinds[i].pattern, pattern) == 0
                                       ? load_chart(store, id, 0, kinds[i].chart)
                                       : NULL;
        if (points && points->len >= LEAST_POINTS) {
            Bars bars = {0};
            bars_add(&bars, points, COLUMNS, NULL, '#');
            return draw(&bars, kinds[i].unit, strchr(kinds[i].caption, '%') ? 100 : 1,
                        kinds[i].caption, "(first to last sample)");
        }
    }
    return NULL;
}

static char *chart(G_GNUC_UNUSED void *state, Report *report, int64_t id, const json_t *run,
                   const json_t *finding, bool leads) {
    static const char *const spiky[] = {"periodic", "boundary", "stall", NULL};
    Store *store = report->request.store;
    const char *pattern = finding ? tree_text(finding, "pattern") : "";
    if (!json_is_number(json_object_get(finding ? finding : run, "lost_share")))
        return leads ? telemetry_chart(store, id, pattern) : NULL;
    int64_t number = g_str_equal(pattern, "periodic")
                         ? json_integer_value(json_object_get(finding, "pattern_number"))
                         : 0;
    g_autoptr(GArray) points = load_chart(store, id, number, "closeup");
    if (points->len < LEAST_POINTS || (!leads && !number))
        return NULL;
    Bars bars = {0};
    Axes axes = axes_of_run(run);
    Worse worse = axes.by_throughput ? fmin : fmax;
    bars_add(&bars, points, COLUMNS, g_strv_contains(spiky, pattern) ? worse : NULL, '#');
    double first = number ? g_array_index(points, Point, 0).x
                          : tree_number(json_object_get(run, "figures"), "first_step");
    const char *throughput = tree_text(json_object_get(run, "figures"), "throughput_unit");
    g_autofree char *left =
        g_strdup_printf("%s%s%s %.0f", throughput ? throughput : "", throughput ? " from " : "",
                        tree_text(run, "unit"), first);
    g_autofree char *right = g_strdup_printf("%s %.0f", tree_text(run, "unit"),
                                             g_array_index(points, Point, points->len - 1).x);
    return draw(&bars, axes.y_unit, 0, left, right);
}

static char *comparison_chart(G_GNUC_UNUSED void *state, Report *report) {
    Axes axes;
    axes_of_comparison(report, &axes); /* a close-up has no time axis, so shares do not matter */
    Bars bars = {0};
    for (guint side = 0; side < 2; side++) {
        g_autoptr(GArray) points =
            load_chart(report->request.store, report_id(report->by_path, side), 0, "closeup");
        if (points->len < LEAST_POINTS)
            return NULL;
        bars_add(&bars, points, COLUMNS / 2, NULL, side ? '@' : '#');
        bars.count += side == 0;
    }
    return draw(&bars, axes.y_unit, 0, "# before", "@ after");
}

GString *write_markdown(Report *report) {
    Medium medium = {NULL, chart, comparison_chart, report->request.full ? 0 : MOST_CHARACTERS,
                     true};
    g_autofree char *text = document_write(report, &medium);
    return g_string_new(text);
}
