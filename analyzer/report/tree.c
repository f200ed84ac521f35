/* Builds a run's tree from the store, redacting each text as it comes in. */
#include "analyzer/report/tree.h"

#include "analyzer/base/assets.h"
#include "analyzer/report/checks.h"
#include "analyzer/report/fields.h"
#include "rules/mustache.h"

static void redact_field(const Report *report, json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    if (report->redactor && json_is_string(value)) {
        g_autofree char *safe = redactor_apply(report->redactor, json_string_value(value));
        json_string_set(value, safe);
    }
}

static void redact_each(const Report *report, const json_t *rows, const char *key) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        redact_field(report, json_array_get(rows, i), key);
}

json_t *report_ids_as_json(const GArray *ids) {
    json_t *list = json_array();
    for (guint i = 0; i < ids->len; i++)
        json_array_append_new(list, json_integer(report_id(ids, i)));
    return list;
}

static GArray *order_runs(const ReportRequest *request, bool worst_first) {
    if (request->compares)
        return g_array_copy((GArray *)request->ids);
    json_auto_t *ids = report_ids_as_json(request->ids);
    return store_ids(request->store, asset_sql("report/order"), "ji", ids, (int64_t)worst_first);
}

Report *report_new(const ReportRequest *request) {
    Report *report = g_new(Report, 1);
    store_script(request->store, "BEGIN"); /* one view of the store, whatever other scans do */
    *report = (Report){*request,
                       order_runs(request, false),
                       order_runs(request, true),
                       json_deep_copy(request->skipped),
                       request->redacts ? redactor_new(request->catalog) : NULL,
                       json_object(),
                       json_object()};
    for (size_t i = 0; report->redactor && i < json_array_size(report->skipped); i++)
        redactor_learn_from(report->redactor,
                            tree_text(json_array_get(report->skipped, i), "path"));
    redact_each(report, report->skipped, "path");
    redact_each(report, report->skipped, "reason");
    return report;
}

void report_free(Report *report) {
    if (report) {
        store_commit(report->request.store);
        g_array_unref(report->by_path);
        g_array_unref(report->worst_first);
        json_decref(report->skipped);
        json_decref(report->clashes);
        json_decref(report->namesakes);
        redactor_free(report->redactor);
        g_free(report);
    }
}

json_t *report_totals(Report *report) {
    json_auto_t *ids = report_ids_as_json(report->by_path);
    json_auto_t *rows = store_rows(report->request.store, asset_sql("report/totals"), "j", ids);
    return json_array_size(rows) ? json_incref(json_array_get(rows, 0)) : json_object();
}

static void learn_names(const Report *report, int64_t id) {
    Store *store = report->request.store;
    redactor_forget(report->redactor);
    sqlite3_stmt *row = store_query(store, asset_sql("report/private_names"), "i", id);
    while (store_next(store, row)) {
        if (g_str_equal(store_text(row, 0), "text")) {
            redactor_learn_from(report->redactor, store_text(row, 1));
        } else {
            redactor_learn_name(report->redactor, store_text(row, 1),
                                g_str_equal(store_text(row, 0), "host") ? "<host>" : "<user>");
        }
    }
}

/* Runs whose paths differ only in what is redacted are numbered. */
static void redact_naming(const Report *report, int64_t id, json_t *run) {
    g_autofree char *path = g_strdup(tree_text(run, "path"));
    g_autofree char *name = g_strdup(tree_text(run, "name"));
    redact_field(report, run, "name");
    redact_field(report, run, "path");
    if (g_strcmp0(path, tree_text(run, "path")) == 0)
        return;
    if (!json_object_get(report->namesakes, tree_text(run, "path")))
        json_object_set_new(report->namesakes, tree_text(run, "path"), json_array());
    json_t *ids = json_object_get(report->namesakes, tree_text(run, "path"));
    size_t place = 0;
    while (place < json_array_size(ids) && json_integer_value(json_array_get(ids, place)) != id)
        place++;
    if (place == json_array_size(ids))
        json_array_append_new(ids, json_integer(id));
    if (place > 0 && !g_str_equal(name, tree_text(run, "name")))
        json_object_set_new(run, "name",
                            json_sprintf("%s (%zu)", tree_text(run, "name"), place + 1));
    if (place > 0)
        json_object_set_new(run, "path",
                            json_sprintf("%s (%zu)", tree_text(run, "path"), place + 1));
}

/* Replaces a field that holds JSON as text by the JSON itself, and returns that. */
static json_t *unpack(json_t *object, const char *key, json_t *otherwise) {
    json_t *value = tree_text(object, key) ? json_loads(tree_text(object, key), 0, NULL) : NULL;
    json_object_set_new(object, key, value ? value : json_incref(otherwise));
    json_decref(otherwise);
    return json_object_get(object, key);
}

static json_t *load_quotes(const Report *report, int64_t id, int64_t pattern_number) {
    json_t *quotes = store_rows(
        report->request.store,
        "SELECT line, text FROM quote WHERE run_id = ? AND pattern_number = ? ORDER BY record",
        "ii", id, pattern_number);
    redact_each(report, quotes, "text");
    return quotes;
}

/* A rule may quote the run's facts, and so a path or a name, but only ever in a code span. */
static void redact_code_spans(const Report *report, json_t *text) {
    if (!report->redactor || !json_is_string(text) || !strchr(json_string_value(text), '`'))
        return;
    g_auto(GStrv) pieces = g_strsplit(json_string_value(text), "`", -1);
    bool plain_spans = !strstr(json_string_value(text), "``");
    for (size_t i = 1; pieces[i]; i++) {
        char *safe = i % 2 || !plain_spans ? redactor_apply(report->redactor, pieces[i])
                                           : g_strdup(pieces[i]);
        g_free(pieces[i]);
        pieces[i] = safe;
    }
    g_autofree char *joined = g_strjoinv("`", pieces);
    json_string_set(text, joined);
}

/* Adds what was measured, in the templates' words, to the rule's reading of it. */
static void describe_finding(const Report *report, const json_t *run, json_t *finding) {
    json_t *figures = unpack(finding, "figures", json_object());
    redact_field(report, figures, "gpu_host");
    redact_field(report, figures, "hot_place");
    json_t *evidence = unpack(finding, "evidence", json_array());
    json_t *candidates = unpack(finding, "candidates", json_array());
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (finding, key, value) {
        redact_code_spans(report, value);
    }
    for (size_t i = 0; i < json_array_size(evidence); i++)
        redact_code_spans(report, json_array_get(evidence, i));
    for (size_t i = 0; i < json_array_size(candidates); i++)
        redact_code_spans(report, json_array_get(candidates, i));
    const PagePart *section =
        page_find(report->request.templates->seen->sections, tree_text(finding, "pattern"));
    json_auto_t *about_run =
        json_pack("{s:O, s:O}", "run", run, "unit", json_object_get(run, "unit"));
    g_autofree char *seen = mustache_render(section ? section->text : "",
                                            (const json_t *[]){about_run, finding, figures}, 3,
                                            report->request.templates->texts);
    g_autofree char *summary = NULL;
    json_auto_t *items = mustache_items(seen, &summary);
    json_object_set_new(finding, "summary", *summary ? json_string(summary) : json_null());
    json_array_extend(evidence, items);
}

static json_t *load_findings(const Report *report, int64_t id, const json_t *run) {
    json_t *findings = store_rows(report->request.store, asset_sql("report/findings"), "i", id);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        json_int_t number = json_integer_value(json_object_get(finding, "pattern_number"));
        json_object_set_new(finding, "is_work",
                            json_boolean(json_integer_value(json_object_get(finding, "is_work"))));
        describe_finding(report, run, finding);
        json_object_set_new(finding, "lines",
                            number ? load_quotes(report, id, number) : json_array());
    }
    return findings;
}

static json_t *load_sources(const Report *report, int64_t id) {
    json_t *sources = store_rows(report->request.store, asset_sql("report/sources"), "i", id);
    for (size_t i = 0; i < json_array_size(sources); i++)
        unpack(json_array_get(sources, i), "formats", json_array());
    redact_each(report, sources, "path");
    redact_each(report, sources, "assumed");
    return sources;
}

static json_t *load_settings(const Report *report, int64_t id) {
    json_t *settings = json_object();
    sqlite3_stmt *row = store_query(report->request.store,
                                    "SELECT name, value FROM facts WHERE run_id = ? AND name NOT "
                                    "IN ('user', 'account', 'host') ORDER BY name",
                                    "i", id);
    while (store_next(report->request.store, row)) {
        json_object_set_new(settings, store_text(row, 0), query_value(row, 1));
        redact_field(report, settings, store_text(row, 0));
    }
    return settings;
}

static json_t *load_budget(const Report *report, int64_t id) {
    return store_rows(report->request.store, asset_sql("report/budget"), "i", id);
}

static json_t *figure_or_null(const json_t *figures, const char *name) {
    return json_object_get(figures, name) ? json_object_get(figures, name) : json_null();
}

json_t *report_run(Report *report, int64_t id) {
    json_auto_t *rows = store_rows(report->request.store, asset_sql("report/run"), "i", id);
    json_t *run = json_array_size(rows) ? json_incref(json_array_get(rows, 0)) : json_object();
    if (report->redactor)
        learn_names(report, id);
    redact_naming(report, id, run);
    const json_t *figures = unpack(run, "figures", json_object());
    json_object_set_new(run, "sources", load_sources(report, id));
    json_object_set_new(run, "settings", load_settings(report, id));
    json_object_set_new(run, "gpu",
                        json_pack("{s:O, s:O}", "count", figure_or_null(figures, "gpu_count"),
                                  "util_mean", figure_or_null(figures, "util_mean")));
    json_object_set_new(run, "io",
                        json_pack("{s:O}", "read_peak_bytes_per_s",
                                  figure_or_null(figures, "read_peak_bytes_per_s")));
    json_object_set_new(
        run, "slow_stretches",
        store_rows(report->request.store, asset_sql("report/slow_stretches"), "i", id));
    json_object_set_new(run, "findings", load_findings(report, id, run));
    json_object_set_new(run, "budget", load_budget(report, id));
    json_object_set_new(run, "stretches",
                        store_rows(report->request.store,
                                   "SELECT attempt, first_step, last_step, step_seconds, kind FROM "
                                   "stretches WHERE run_id = ? ORDER BY number",
                                   "i", id));
    json_object_set_new(run, "lines", load_quotes(report, id, 0));
    checks_add(run);
    return run;
}
