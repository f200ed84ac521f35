/* The formats for programs: the whole tree as JSON, and the timeline as CSV. */
#include "analyzer/report/comparison.h"
#include "analyzer/report/table.h"
#include "analyzer/report/writers.h"
#include "analyzer/store/chunks.h"

#include <math.h>

GString *write_json(Report *report) {
    json_t *runs = json_array();
    for (guint i = 0; i < report->by_path->len; i++)
        json_array_append_new(runs, report_run(report, report_id(report->by_path, i)));
    json_auto_t *root = json_pack("{s:i, s:s, s:o, s:O, s:I}", "schema", 1, "generator",
                                  "stallscan " STALLSCAN_VERSION, "runs", runs, "skipped",
                                  report->skipped, "passed_over", report->request.passed_over);
    if (report->request.compares)
        json_object_set_new(root, "comparison",
                            comparison_make(json_array_get(runs, 0), json_array_get(runs, 1)));
    g_autofree char *text = table_json(root);
    return g_string_new(text);
}

static void append_interval(GString *out, const char *name, const char *phase,
                            const Interval *interval, bool has_seconds) {
    char epoch[16] = "";
    char seconds[32] = "";
    char data[32] = "";
    if (interval->epoch != NO_EPOCH)
        g_snprintf(epoch, sizeof epoch, "%d", interval->epoch);
    if (has_seconds)
        g_snprintf(seconds, sizeof seconds, "%.6g", interval->seconds);
    if (!isnan(interval->data_seconds))
        g_snprintf(data, sizeof data, "%.6g", interval->data_seconds);
    g_string_append_printf(out, "%s,%s,%s,%d,%d,%s,%s\n", name, phase, epoch, interval->step,
                           interval->steps, seconds, data);
}

/* Many runs are all called "train"; those go by their paths. */
static GPtrArray *distinct_names(Report *report) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool clash = false;
    for (guint i = 0; i < report->by_path->len; i++) {
        json_auto_t *run = report_run(report, report_id(report->by_path, i));
        clash |= !g_hash_table_add(seen, g_strdup(tree_text(run, "name")));
        g_ptr_array_add(names, g_strdup(tree_text(run, "name")));
        g_ptr_array_add(paths, g_strdup(tree_text(run, "path")));
    }
    if (clash)
        g_ptr_array_unref(names);
    return clash ? g_steal_pointer(&paths) : names;
}

GString *write_csv(Report *report) {
    GString *out = g_string_new("run,phase,epoch,step,steps,seconds,data_seconds\n");
    g_autoptr(GPtrArray) names = distinct_names(report);
    for (guint r = 0; r < report->by_path->len; r++) {
        g_autoptr(GString) name = g_string_new(NULL);
        g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Interval));
        g_autoptr(GArray) evaluations = g_array_new(FALSE, FALSE, sizeof(Interval));
        table_append_csv_text(name, names->pdata[r]);
        chunks_load(report->request.store, report_id(report->by_path, r), "train", steps);
        chunks_load(report->request.store, report_id(report->by_path, r), "eval", evaluations);
        bool has_seconds =
            store_run(report->request.store, "SELECT throughput IS NULL FROM runs WHERE id = ?",
                      "i", report_id(report->by_path, r));
        for (guint s = 0, e = 0; s < steps->len || e < evaluations->len;) {
            bool trains = e == evaluations->len ||
                          (s < steps->len && g_array_index(steps, Interval, s).record <=
                                                 g_array_index(evaluations, Interval, e).record);
            append_interval(out, name->str, trains ? "train" : "eval",
                            trains ? &g_array_index(steps, Interval, s++)
                                   : &g_array_index(evaluations, Interval, e++),
                            has_seconds);
        }
    }
    return out;
}
