/* The workbook, for batch work: its summary sheets, and the order of them all. */
#include "analyzer/base/temporary.h"
#include "analyzer/report/comparison.h"
#include "analyzer/report/writers.h"
#include "analyzer/report/xlsx_charts.h"
#include "analyzer/report/xlsx_details.h"
#include "analyzer/report/xlsx_proof.h"

#include <errno.h>
#include <unistd.h>

static const SheetColumn SUMMARY_COLUMNS[] = {
    {"Run", CELL_TEXT, 34, "path"},
    {"Verdict", CELL_TEXT, 10, "verdict"},
    {"Main finding", CELL_PROSE, 40, "title"},
    {"Time lost (s)", CELL_TENTHS, 11, "lost_seconds"},
    {"Share lost", CELL_PERCENT, 9, "lost_share"},
    {"Wall time (s)", CELL_TENTHS, 11, "wall_seconds"},
    {"Usual step (s)", CELL_SECONDS, 11, "step_seconds"},
    {"Mean (s per unit)", CELL_SECONDS, 12, "mean_seconds"},
    {"Unit", CELL_TEXT, 8, "unit"},
    {"Count", CELL_WHOLE, 10, "steps"},
    {"Started", CELL_DATE, 20, "started"},
    {"GPUs", CELL_WHOLE, 8, "gpu.count"},
    {"GPU use (%)", CELL_WHOLE, 10, "gpu.util_mean"},
    {"Workers", CELL_WHOLE, 11, "settings.workers"},
    {"Batch size", CELL_WHOLE, 9, "settings.batch_size"},
    {"Framework", CELL_TEXT, 14, "settings.framework"},
    {"Reading", CELL_TEXT, 11, "reading"},
    {"Usual epoch (s)", CELL_TENTHS, 11, "epoch_seconds"},
    {"Usual throughput", CELL_TENTHS, 12, "figures.throughput"},
    {"Throughput unit", CELL_TEXT, 12, "figures.throughput_unit"},
    {0}};
static const SheetColumn FINDING_COLUMNS[] = {{"Run", CELL_TEXT, 38, "path"},
                                              {"Finding", CELL_PROSE, 28, "title"},
                                              {"Pattern", CELL_TEXT, 12, "pattern"},
                                              {"Cause", CELL_TEXT, 15, "cause"},
                                              {"Severity", CELL_TEXT, 11, "severity"},
                                              {"Confidence", CELL_TEXT, 13, "confidence"},
                                              {"Time lost (s)", CELL_TENTHS, 11, "lost_seconds"},
                                              {"Share", CELL_PERCENT, 9, "share"},
                                              {"Speed-up (x)", CELL_TENTHS, 11, "speedup"},
                                              {"First step", CELL_WHOLE, 9, "first_step"},
                                              {"Last step", CELL_WHOLE, 9, "last_step"},
                                              {"Period (steps)", CELL_WHOLE, 10, "period_steps"},
                                              {"Seen", CELL_PROSE, 44, "summary"},
                                              {"Evidence", CELL_PROSE, 64, "evidence"},
                                              {"Confirm it", CELL_PROSE, 48, "confirm"},
                                              {"Fix", CELL_PROSE, 48, "fix"},
                                              {0}};
static const SheetColumn COMPARISON_COLUMNS[] = {
    {"Part", CELL_TEXT, 18, "part"},
    {"Before (s per step)", CELL_SECONDS, 14, "before"},
    {"After (s per step)", CELL_SECONDS, 14, "after"},
    {"Change (s per step)", CELL_SECONDS, 14, "change"},
    {"95% margin (s per step)", CELL_SECONDS, 14, "margin"},
    {"Note", CELL_TEXT, 70, "note"},
    {0}};
static const SheetColumn NOTE_COLUMNS[] = {
    {"About", CELL_TEXT, 34, "path"}, {"Note", CELL_PROSE, 110, "reason"}, {0}};

static void add_note(Sheet *sheet, const char *key, const char *subject, char *note) {
    json_auto_t *row = json_pack("{s:s, s:s, s:s}", key, subject, "note", note, "reason", note);
    sheet_add_object(sheet, row, NULL);
    g_free(note);
}

static void add_comparison(Report *report, const Book *book) {
    json_auto_t *before = report_run(report, report_id(report->by_path, 0));
    json_auto_t *after = report_run(report, report_id(report->by_path, 1));
    json_auto_t *comparison = comparison_make(before, after);
    const json_t *pace = json_object_get(comparison, "pace");
    Sheet sheet = sheet_new(book, "Comparison", COMPARISON_COLUMNS);
    double change = tree_number(pace, "after") - tree_number(pace, "before");
    double margin = tree_number(pace, "margin") * tree_number(pace, "before");
    json_auto_t *whole =
        json_pack("{s:s, s:s, s:o, s:o}", "part", "pace", "note", tree_text(pace, "verdict"),
                  "change", real_or_null(change), "margin", real_or_null(margin));
    sheet_add_object(&sheet, whole, pace);
    const json_t *throughput = json_object_get(pace, "throughput");
    if (json_is_object(throughput))
        add_note(&sheet, "part", "throughput",
                 g_strdup_printf("%s: %g, then %g", tree_text(throughput, "unit"),
                                 tree_number(throughput, "before"),
                                 tree_number(throughput, "after")));
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach (json_object_get(comparison, "parts"), i, row) {
        sheet_add_object(&sheet, row, NULL);
    }
    json_array_foreach (json_object_get(comparison, "findings"), i, row) {
        add_note(&sheet, "part", "finding",
                 g_strconcat(tree_text(row, "pattern"), " ", tree_text(row, "change"), NULL));
    }
    json_array_foreach (json_object_get(comparison, "settings"), i, row) {
        add_note(&sheet, "part", "setting",
                 g_strdup_printf("%s: %s, then %s", tree_text(row, "name"),
                                 tree_text(row, "before") ? tree_text(row, "before") : "not stated",
                                 tree_text(row, "after") ? tree_text(row, "after") : "not stated"));
    }
    sheet_finish(&sheet);
}

static void add_notes(const Report *report, const Book *book, const Details *details) {
    Sheet sheet = sheet_new(book, "Notes", NOTE_COLUMNS);
    const struct {
        const char *name;
        int64_t per_row;
        const Sheet *sheet;
    } long_sheets[] = {{"Epochs", 1, &details->epochs},
                       {"Steps", details->steps_per_row, &details->steps},
                       {"GPU", details->gpu_per_row, &details->gpu},
                       {"IO", details->io_per_row, &details->io}};
    add_note(
        &sheet, "path", "Workbook",
        g_strdup(
            "Written by stallscan " STALLSCAN_VERSION
            ". An empty cell was not measured. Shaded steps took 1.5 times the usual or more."));
    for (size_t i = 0; i < G_N_ELEMENTS(long_sheets); i++) {
        if (long_sheets[i].per_row > 1)
            add_note(
                &sheet, "path", long_sheets[i].name,
                g_strdup_printf("Too many rows for Excel: each row aggregates %" G_GINT64_FORMAT
                                " measurements.",
                                long_sheets[i].per_row));
        if (long_sheets[i].sheet->row > SHEET_MOST_ROWS)
            add_note(&sheet, "path", long_sheets[i].name,
                     g_strdup("Too many rows for Excel: the last ones are left out."));
    }
    if (report->by_path->len > MOST_CHARTED_RUNS)
        add_note(&sheet, "path", "Charts",
                 g_strdup_printf("Only the %d worst runs are charted.", MOST_CHARTED_RUNS));
    for (size_t i = 0; i < json_array_size(report->skipped); i++)
        sheet_add_object(&sheet, json_array_get(report->skipped, i), NULL);
    sheet_finish(&sheet);
}

static void fill(Report *report, lxw_workbook *workbook) {
    Book book = book_new(workbook);
    if (report->request.compares)
        add_comparison(report, &book);
    Sheet summary = sheet_new(&book, "Summary", SUMMARY_COLUMNS);
    Sheet findings = sheet_new(&book, "Findings", FINDING_COLUMNS);
    lxw_worksheet *canvas = workbook_add_worksheet(workbook, "Charts");
    json_auto_t *totals = report_totals(report);
    Details details = details_new(&book, totals);
    for (guint i = 0; i < report->worst_first->len; i++) {
        json_auto_t *run = report_run(report, report_id(report->worst_first, i));
        const json_t *list = json_object_get(run, "findings");
        sheet_add_object(&summary, run,
                         g_strcmp0(tree_text(run, "verdict"), "slow") == 0 ? json_array_get(list, 0)
                                                                           : NULL);
        for (size_t f = 0; f < json_array_size(list); f++)
            sheet_add_object(&findings, json_array_get(list, f), run);
        details_add_run(&details, report->request.store, report_id(report->worst_first, i), run);
    }
    sheet_finish(&summary);
    sheet_finish(&findings);
    details_finish(&details);
    xlsx_add_charts(report, &book, canvas);
    add_notes(report, &book, &details);
}

GString *write_xlsx(Report *report, GError **error) {
    const char *path = NULL;
    int descriptor = temporary_open(&path);
    if (descriptor < 0) {
        app_fail(error, "the workbook could not be built in %s: %s", g_get_tmp_dir(),
                 g_strerror(errno));
        return NULL;
    }
    close(descriptor);
    g_autofree char *folder = g_path_get_dirname(path);
    lxw_workbook *workbook = workbook_new_opt(
        path, &(lxw_workbook_options){.constant_memory = LXW_TRUE, .tmpdir = folder});
    if (workbook)
        fill(report, workbook);
    lxw_error status = workbook ? workbook_close(workbook) : LXW_ERROR_MEMORY_MALLOC_FAILED;
    g_autofree char *bytes = NULL;
    gsize length = 0;
    bool made = status == LXW_NO_ERROR && workbook_is_whole(path)
                    ? g_file_get_contents(path, &bytes, &length, error)
                    : app_fail(error, "the workbook could not be built in %s: %s", folder,
                               status == LXW_NO_ERROR ? "no room; set TMPDIR to another folder"
                                                      : lxw_strerror(status));
    unlink(path);
    return made ? g_string_new_len(bytes, (gssize)length) : NULL;
}
