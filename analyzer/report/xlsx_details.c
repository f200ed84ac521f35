/* Fills the workbook's long sheets: epochs, steps and samples. */
#include "analyzer/report/xlsx_details.h"

#include "analyzer/base/assets.h"
#include "analyzer/report/axes.h"
#include "analyzer/store/chunks.h"

enum {
    TIMES_USUAL_COLUMN = 6,
    FIRST_DATED_CLOCK = 1000000000, /* 2001; a smaller clock is a time of day or a count */
    SPARE_ROWS_PER_RUN = 8,         /* a run may end on a part-filled row for each GPU of a node */
};

static const double SLOW_STEP = 1.5; /* times the usual one */

static const SheetColumn EPOCH_COLUMNS[] = {{"Run", CELL_TEXT, 30, NULL},
                                            {"Epoch", CELL_WHOLE, 9, NULL},
                                            {"Steps timed", CELL_WHOLE, 10, NULL},
                                            {"Time (s)", CELL_TENTHS, 11, NULL},
                                            {"Mean step (s)", CELL_SECONDS, 11, NULL},
                                            {"First step (s)", CELL_SECONDS, 11, NULL},
                                            {"Slowest step (s)", CELL_SECONDS, 11, NULL},
                                            {0}};
static const SheetColumn STEP_COLUMNS[] = {{"Run", CELL_TEXT, 30, NULL},
                                           {"Epoch", CELL_WHOLE, 9, NULL},
                                           {"Step", CELL_WHOLE, 10, NULL},
                                           {"Steps covered", CELL_WHOLE, 10, NULL},
                                           {"Time (s)", CELL_SECONDS, 11, NULL},
                                           {"Slowest step (s)", CELL_SECONDS, 11, NULL},
                                           {"Times the usual", CELL_TENTHS, 11, NULL},
                                           {"Data time (s)", CELL_SECONDS, 11, NULL},
                                           {"Ended", CELL_DATE, 20, NULL},
                                           {"Throughput", CELL_TENTHS, 12, NULL},
                                           {0}};
static const SheetColumn GPU_COLUMNS[] = {{"Run", CELL_TEXT, 30, NULL},
                                          {"Time", CELL_DATE, 20, NULL},
                                          {"Since start (s)", CELL_TENTHS, 10, NULL},
                                          {"GPU", CELL_WHOLE, 8, NULL},
                                          {"Use (%)", CELL_WHOLE, 9, NULL},
                                          {"Memory (MiB)", CELL_WHOLE, 11, NULL},
                                          {"Temperature (C)", CELL_WHOLE, 14, NULL},
                                          {"Power (W)", CELL_TENTHS, 10, NULL},
                                          {"Clock (MHz)", CELL_WHOLE, 10, NULL},
                                          {"Reason mask", CELL_WHOLE, 10, NULL},
                                          {0}};
static const SheetColumn IO_COLUMNS[] = {{"Run", CELL_TEXT, 30, NULL},
                                         {"Time", CELL_DATE, 20, NULL},
                                         {"Since start (s)", CELL_TENTHS, 10, NULL},
                                         {"Read (KiB/s)", CELL_WHOLE, 11, NULL},
                                         {"Top task's read (KiB/s)", CELL_WHOLE, 14, NULL},
                                         {"Worst wait (%)", CELL_TENTHS, 11, NULL},
                                         {"Tasks waiting", CELL_WHOLE, 10, NULL},
                                         {"Disk busy (%)", CELL_TENTHS, 11, NULL},
                                         {"Read latency (ms)", CELL_TENTHS, 14, NULL},
                                         {0}};

/* How many measurements must share a row for all of them to fit the sheet. */
static int64_t per_row(const json_t *totals, const char *key) {
    double room = fmax(SHEET_MOST_ROWS - SPARE_ROWS_PER_RUN * tree_number(totals, "run_count"),
                       SHEET_MOST_ROWS / 2.0);
    return (int64_t)fmax(ceil(tree_number(totals, key) / room), 1);
}

Details details_new(const Book *book, const json_t *totals) {
    Details details = {.steps_per_row = per_row(totals, "measurements"),
                       .gpu_per_row = per_row(totals, "gpu_samples"),
                       .io_per_row = per_row(totals, "io_samples")};
    details.epochs = sheet_new(book, "Epochs", EPOCH_COLUMNS);
    details.steps = sheet_new(book, "Steps", STEP_COLUMNS);
    details.gpu = sheet_new(book, "GPU", GPU_COLUMNS);
    details.io = sheet_new(book, "IO", IO_COLUMNS);
    return details;
}

typedef struct {
    double steps, seconds, data_seconds, slowest;
} Sum;

static Sum add_up(const Interval *from, const Interval *to) {
    Sum sum = {0};
    for (; from < to; from++) {
        sum = (Sum){sum.steps + from->steps, sum.seconds + from->seconds,
                    sum.data_seconds + from->data_seconds,
                    fmax(sum.slowest, from->seconds / (float)from->steps)};
    }
    return sum;
}

static void add_row(Sheet *sheet, const char *path, const double *values, size_t count) {
    sheet_begin_row(sheet);
    sheet_put_text(sheet, path);
    for (size_t i = 0; i < count; i++)
        sheet_put_number(sheet, values[i]);
}

static void add_epochs(Sheet *sheet, const GArray *intervals, const json_t *run) {
    const Interval *all = (const Interval *)intervals->data;
    Axes axes = axes_of_run(run);
    for (guint from = 0, to = 1; !axes.by_throughput && to <= intervals->len; to++) {
        if (to < intervals->len && all[to].epoch == all[from].epoch &&
            !(all[to].flags & STARTS_ATTEMPT))
            continue;
        Sum sum = add_up(all + from, all + to);
        double row[] = {all[from].epoch,
                        sum.steps,
                        axes.by_share ? NAN : sum.seconds,
                        sum.seconds / sum.steps,
                        all[from].seconds / (float)all[from].steps,
                        sum.slowest};
        if (all[from].epoch != NO_EPOCH)
            add_row(sheet, tree_text(run, "path"), row, G_N_ELEMENTS(row));
        from = to;
    }
}

static void add_steps(Details *details, const GArray *intervals, const json_t *run) {
    const Interval *all = (const Interval *)intervals->data;
    const json_t *figures = json_object_get(run, "figures");
    bool timed = !json_object_get(figures, "throughput");
    double usual =
        timed ? tree_number(figures, "median_seconds") : 1 / tree_number(figures, "throughput");
    bool dated = tree_text(run, "started") != NULL;
    for (guint from = 0; from < intervals->len; from += (guint)details->steps_per_row) {
        const Interval *last = all + MIN(from + details->steps_per_row, intervals->len) - 1;
        Sum sum = add_up(all + from, last + 1);
        double row[] = {last->epoch == NO_EPOCH ? NAN : (double)last->epoch,
                        last->step,
                        sum.steps,
                        timed ? sum.seconds : NAN,
                        timed ? sum.slowest : NAN,
                        sum.slowest / usual,
                        sum.data_seconds,
                        dated ? last->clock : NAN,
                        timed ? NAN : sum.steps / sum.seconds};
        add_row(&details->steps, tree_text(run, "path"), row, G_N_ELEMENTS(row));
    }
}

/* The query's first column is the clock. */
static void add_samples(Sheet *sheet, Store *store, sqlite3_stmt *samples, const char *path) {
    double start = NAN;
    while (store_next(store, samples)) {
        double clock = store_real(samples, 0);
        start = isnan(start) ? clock : start;
        add_row(sheet, path, (double[]){clock >= FIRST_DATED_CLOCK ? clock : NAN, clock - start},
                2);
        for (int column = 1; column < sqlite3_column_count(samples); column++)
            sheet_put_number(sheet, store_real(samples, column));
    }
}

void details_add_run(Details *details, Store *store, int64_t id, const json_t *run) {
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    chunks_load(store, id, "train", intervals);
    add_epochs(&details->epochs, intervals, run);
    add_steps(details, intervals, run);
    int64_t gpus = details->gpu_per_row > 1
                       ? json_integer_value(json_object_get(json_object_get(run, "gpu"), "count"))
                       : 1;
    add_samples(&details->gpu, store,
                store_query(store, asset_sql("report/gpu_sheet"), "ii", id,
                            details->gpu_per_row * MAX(gpus, 1)),
                tree_text(run, "path"));
    add_samples(&details->io, store,
                store_query(store, asset_sql("report/io_sheet"), "ii", id, details->io_per_row),
                tree_text(run, "path"));
}

void details_finish(Details *details) {
    lxw_format *slow = workbook_add_format(details->steps.book->workbook);
    format_set_bg_color(slow, 0xFFD9CC);
    g_autofree char *test = g_strdup_printf("=$%c2>=%g", 'A' + TIMES_USUAL_COLUMN, SLOW_STEP);
    lxw_conditional_format rule = {
        .type = LXW_CONDITIONAL_TYPE_FORMULA, .value_string = test, .format = slow};
    if (details->steps.row > 0) {
        worksheet_conditional_format_range(details->steps.worksheet, 1, 0,
                                           MIN(details->steps.row, (lxw_row_t)SHEET_MOST_ROWS),
                                           G_N_ELEMENTS(STEP_COLUMNS) - 2, &rule);
    }
    Sheet *sheets[] = {&details->epochs, &details->steps, &details->gpu, &details->io};
    for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++)
        sheet_finish(sheets[i]);
}
