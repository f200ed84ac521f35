/* Writes each run's points to a sheet, and draws them in the run's own units. */
#include "analyzer/report/xlsx_charts.h"

#include "analyzer/report/axes.h"
#include "analyzer/store/load.h"

enum {
    CHART_ROWS = 17, /* the height of one, and a gap */
    BLUE = 0x2563EB,
    ORANGE = 0xEA580C
};

#define CHART_DATA "Chart data"

/* Their places among the columns below. The worst value follows each mean. */
enum {
    AT_TIME = 1,
    AT_MEAN_STEP = 2,
    AT_SHARE = 4,
    AT_MEAN_THROUGHPUT = 5
};

static const SheetColumn POINT_COLUMNS[] = {{"Run", CELL_TEXT, 34, NULL},
                                            {"Time into run (s)", CELL_TENTHS, 12, NULL},
                                            {"Mean step (s)", CELL_SECONDS, 12, NULL},
                                            {"Slowest step (s)", CELL_SECONDS, 12, NULL},
                                            {"Share of run", CELL_PERCENT, 12, NULL},
                                            {"Mean throughput", CELL_TENTHS, 12, NULL},
                                            {"Lowest throughput", CELL_TENTHS, 12, NULL},
                                            {0}};

/* Where a run's points stand in the sheet. */
typedef struct {
    lxw_row_t first, last;
    lxw_col_t x, mean;
    bool thinned; /* some point stands for several steps, so that its peak differs from its mean */
} Range;

static lxw_chart *add_chart(lxw_workbook *workbook, const Axes *axes, const char *subject) {
    lxw_chart *chart = workbook_add_chart(workbook, LXW_CHART_SCATTER_STRAIGHT);
    g_autofree char *title = g_strconcat(axes->measure, ": ", subject, NULL);
    g_autofree char *y_name = g_strconcat(axes->measure, axes->by_throughput ? "" : " (s)", NULL);
    chart_title_set_name(chart, title);
    chart_title_set_name_font(chart, &(lxw_chart_font){.size = 11});
    chart_axis_set_name(chart->x_axis,
                        axes->by_share ? "Share of the run" : "Time into the run (s)");
    chart_axis_set_name(chart->y_axis, y_name);
    chart_axis_set_num_format(chart->x_axis, axes->by_share ? "0%" : "General");
    chart_axis_set_num_format(chart->y_axis, "General");
    chart_axis_set_min(chart->x_axis, 0);
    chart_axis_set_min(chart->y_axis, 0);
    chart_axis_major_gridlines_set_line(chart->y_axis, &(lxw_chart_line){.color = 0xD9DEE6});
    chart_legend_set_position(chart, LXW_CHART_LEGEND_BOTTOM);
    return chart;
}

static void add_series(lxw_chart *chart, const char *name, Range range, lxw_col_t column,
                       lxw_color_t colour) {
    lxw_chart_series *series = chart_add_series(chart, NULL, NULL);
    chart_series_set_categories(series, CHART_DATA, range.first, range.x, range.last, range.x);
    chart_series_set_values(series, CHART_DATA, range.first, column, range.last, column);
    chart_series_set_name(series, name);
    chart_series_set_line(series, &(lxw_chart_line){.color = colour, .width = 1.25F});
}

static Range add_points(Sheet *data, const GArray *points, const Axes *axes, const char *path) {
    Range range = {.first = data->row + 1,
                   .last = data->row + points->len,
                   .x = axes->by_share ? AT_SHARE : AT_TIME,
                   .mean = axes->by_throughput ? AT_MEAN_THROUGHPUT : AT_MEAN_STEP};
    for (guint i = 0; i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        sheet_begin_row(data);
        sheet_put_text(data, path);
        for (lxw_col_t column = 1; POINT_COLUMNS[column].heading; column++)
            sheet_put_number(data, column == range.x          ? point->x
                                   : column == range.mean     ? point->mean
                                   : column == range.mean + 1 ? point->peak
                                                              : NAN);
        range.thinned |= point->peak != point->mean;
    }
    return range;
}

void xlsx_add_charts(Report *report, const Book *book, lxw_worksheet *canvas) {
    Axes axes;
    bool shared = report->request.compares && axes_of_comparison(report, &axes);
    Sheet data = sheet_new(book, CHART_DATA, POINT_COLUMNS);
    g_autoptr(GPtrArray) charts = g_ptr_array_new();
    for (guint i = 0; i < report->worst_first->len && charts->len < MOST_CHARTED_RUNS; i++) {
        int64_t id = report_id(report->worst_first, i);
        g_autoptr(GArray) points = load_chart(report->request.store, id, 0, "steps");
        if (points->len == 0)
            continue;
        json_auto_t *run = report_run(report, id);
        const char *path = tree_text(run, "path");
        axes = axes_of_run(run);
        if (!shared || charts->len == 0)
            g_ptr_array_add(charts,
                            add_chart(book->workbook, &axes, shared ? "before and after" : path));
        lxw_chart *chart = charts->pdata[charts->len - 1];
        Range range = add_points(&data, points, &axes, path);
        if (shared) {
            add_series(chart, i ? "after" : "before", range, range.mean, i ? ORANGE : BLUE);
            continue;
        }
        if (range.thinned)
            add_series(chart, "slowest", range, range.mean + 1, ORANGE);
        add_series(chart, "mean", range, range.mean, BLUE);
    }
    for (guint i = 0; i < charts->len; i++)
        worksheet_insert_chart_opt(canvas, i * CHART_ROWS, 0, charts->pdata[i],
                                   &(lxw_chart_options){.x_scale = 1.8, .y_scale = 1.12});
    worksheet_fit_to_pages(canvas, 1, 0);
    sheet_finish(&data);
}
