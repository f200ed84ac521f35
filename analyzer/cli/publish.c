/* Writes reports and tables to the planned outputs, and settles the exit status. */
#include "analyzer/cli/publish.h"

Status publish_report(const Workspace *workspace, const Harvest *harvest, ReportKind kind,
                      GError **error) {
    const Options *options = workspace->options;
    Store *store = workspace->scanner.saver.store;
    ReportRequest request = {store,
                             workspace->templates,
                             workspace->knowledge->catalog,
                             harvest->ids,
                             harvest->skipped,
                             harvest->passed_over,
                             kind == BEFORE_AND_AFTER,
                             options->full,
                             !options->no_redact,
                             options->brief,
                             options->bare};
    g_autoptr(Report) report = report_new(&request);
    if (!outputs_write(workspace->outputs, report, error) || harvest->read_failed)
        return STATUS_FAILED;
    /* Of a comparison, only the later run can fail. */
    for (guint i = request.compares; options->fail_on && i < harvest->ids->len; i++) {
        if (store_run(store, "SELECT severity IN ('critical', ?) FROM run WHERE id = ?", "si",
                      options->fail_on, g_array_index(harvest->ids, int64_t, i)))
            return STATUS_FINDINGS;
    }
    return STATUS_OK;
}

Status publish_table(const Options *options, const json_t *data, Printer printer, GError **error) {
    g_autoptr(GArray) outputs = outputs_plan(
        options->outputs, g_strcmp0(options->format, "table") == 0 ? "md" : options->format,
        options->db, error);
    for (guint i = 0; outputs && i < outputs->len; i++) {
        const Output *output = &g_array_index(outputs, Output, i);
        if (output->format == OUTPUT_HTML || output->format == OUTPUT_XLSX) {
            app_fail(error, "%s: a table is written as .txt, .md, .csv or .json", output->path);
            return STATUS_FAILED;
        }
        g_autofree char *text = printer(data, output->format);
        if (!output_write_text(output->path, text, error))
            return STATUS_FAILED;
    }
    return outputs ? STATUS_OK : STATUS_FAILED;
}
