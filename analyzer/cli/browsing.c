/* The commands that look into a store or list the pages. They print plain tables, unredacted. */
#include "analyzer/base/assets.h"
#include "analyzer/cli/commands.h"
#include "analyzer/pages/knowledge.h"
#include "analyzer/report/output.h"
#include "analyzer/report/table.h"
#include "analyzer/store/known.h"

#include <stdio.h>

/* Renders a table in the format that an output asks for. */
typedef char *(*Printer)(const json_t *data, OutputFormat format);

static Status print(const Options *options, const json_t *data, Printer printer, GError **error) {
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

static char *print_history(const json_t *history, OutputFormat format) {
    static const TableColumn run_columns[] = {{"id", "id", NULL},
                                              {"date", "date", NULL},
                                              {"path", "run", NULL},
                                              {"mean_seconds", "pace", "time"},
                                              {"lost_seconds", "lost", "time"},
                                              {"main_finding", "main finding", NULL},
                                              {0}};
    static const TableColumn slower_columns[] = {{"id", "id", NULL},
                                                 {"path", "run", NULL},
                                                 {"slower_than_before", "slower by", "times"},
                                                 {0}};
    static const TableColumn cause_columns[] = {{"cause", "cause", NULL},
                                                {"runs", "runs", NULL},
                                                {"lost_seconds", "time lost", "time"},
                                                {0}};
    const json_t *runs = json_object_get(history, "runs");
    const json_t *causes = json_object_get(history, "lost_by_cause");
    if (format != OUTPUT_MARKDOWN)
        return format == OUTPUT_JSON ? table_json(history) : table_csv(runs, NULL);
    if (json_array_size(runs) == 0)
        return g_strdup("No runs match.\n");
    json_auto_t *slower = json_array();
    for (size_t i = 0; i < json_array_size(runs); i++) {
        if (json_is_number(json_object_get(json_array_get(runs, i), "slower_than_before")))
            json_array_append(slower, json_array_get(runs, i));
    }
    GString *text = g_string_new(NULL);
    table_append_text(text, runs, run_columns);
    if (json_array_size(causes) > 0)
        table_append_text(g_string_append(text, "\nTime lost, by cause:\n"), causes, cause_columns);
    if (json_array_size(slower) > 0)
        table_append_text(
            g_string_append(text, "\nClearly slower than earlier runs of the same job:\n"), slower,
            slower_columns);
    return g_string_free(text, FALSE);
}

static bool check_date(const char *option, const char *date, GError **error) {
    return !date || g_regex_match_simple("^\\d{4}(-\\d\\d(-\\d\\d)?)?$", date, 0, 0) ||
           app_fail(error, "--%s takes a date such as 2026-03-31, 2026-03 or 2026, not '%s'",
                    option, date);
}

/* A filter that matches nothing may be misspelt. */
static void list_known_names(Store *store) {
    sqlite3_stmt *row = store_query(
        store, "SELECT group_concat(DISTINCT pattern), group_concat(DISTINCT cause) FROM findings",
        "");
    while (store_next(store, row)) {
        if (store_text(row, 0))
            app_say("this store has the patterns %s and the causes %s", store_text(row, 0),
                    store_text(row, 1));
    }
}

Status command_history(const Options *options, GError **error) {
    if (!check_date("since", options->since, error) || !check_date("until", options->until, error))
        return STATUS_FAILED;
    g_autoptr(Store) store = store_open(options->db, STORE_EXISTING, error);
    if (!store)
        return STATUS_FAILED;
    json_t *runs = store_rows(store, asset_text("analyzer/store/history.sql"), "sssssss",
                              options->name, options->since, options->until, options->pattern,
                              options->cause, options->severity, options->sort);
    json_t *causes = store_rows(store,
                                "SELECT cause, count(DISTINCT run_id) AS runs, sum(lost_seconds) "
                                "AS lost_seconds FROM findings "
                                "WHERE run_id IN (SELECT json_extract(value, '$.id') FROM "
                                "json_each(?)) AND NOT is_work AND lost_seconds > 0 "
                                "GROUP BY cause ORDER BY 3 DESC, 1",
                                "j", runs);
    if (json_array_size(runs) == 0 && (options->pattern || options->cause) && !options->quiet)
        list_known_names(store);
    json_auto_t *history =
        json_pack("{s:i, s:o, s:o}", "schema", 1, "runs", runs, "lost_by_cause", causes);
    return store_ok(store, error) ? print(options, history, print_history, error) : STATUS_FAILED;
}

static char *print_result(const json_t *result, OutputFormat format) {
    const json_t *rows = json_object_get(result, "rows");
    const json_t *names = json_object_get(result, "columns");
    g_autofree TableColumn *columns = g_new0(TableColumn, json_array_size(names) + 1);
    for (size_t i = 0; i < json_array_size(names); i++)
        columns[i].key = columns[i].heading = json_string_value(json_array_get(names, i));
    if (format != OUTPUT_MARKDOWN)
        return format == OUTPUT_JSON ? table_json(rows) : table_csv(rows, columns);
    GString *text = g_string_new(NULL);
    table_append_text(text, rows, columns);
    return g_string_free(text, FALSE);
}

/* A join can give two columns one name; the later gets a number, so that neither is lost. */
static json_t *column_names(sqlite3_stmt *statement) {
    json_t *names = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        g_autofree char *name = span_to_text(span_of(sqlite3_column_name(statement, i)));
        g_autofree char *numbered = g_strdup_printf("%s:%d", name, i + 1);
        json_array_append_new(
            names, json_string(g_hash_table_add(seen, g_strdup(name)) ? name : numbered));
    }
    return names;
}

Status command_sql(const Options *options, GError **error) {
    g_autoptr(Store) store = store_open(options->db, STORE_EXISTING, error);
    g_autoptr(sqlite3_stmt) statement =
        store ? query_prepare_reading(store_connection(store), options->operands[0], error) : NULL;
    if (!statement)
        return STATUS_FAILED;
    json_t *names = column_names(statement);
    json_t *rows = json_array();
    json_auto_t *result = json_pack("{s:o, s:o}", "columns", names, "rows", rows);
    while (store_next(store, statement)) {
        json_t *row = json_object();
        for (size_t i = 0; i < json_array_size(names); i++)
            json_object_set_new(row, json_string_value(json_array_get(names, i)),
                                query_value(statement, (int)i));
        json_array_append_new(rows, row);
    }
    return store_ok(store, error) ? print(options, result, print_result, error) : STATUS_FAILED;
}

Status command_merge(const Options *options, GError **error) {
    g_autoptr(Store) store = store_open(options->db, STORE_CREATE, error);
    Status status = store ? STATUS_OK : STATUS_FAILED;
    for (char **shard = options->operands; store && *shard && store_ok(store, NULL); shard++) {
        g_autoptr(GError) failure = NULL;
        if (!paths_name_one_file(*shard, options->db) && !known_merge(store, *shard, &failure)) {
            app_say("%s", failure->message);
            status = STATUS_FAILED;
        }
    }
    return status;
}

Status command_list_pages(const Options *options, GError **error) {
    static const TableColumn columns[] = {{"name", "name", NULL}, {"title", "title", NULL}, {0}};
    g_autoptr(Knowledge) knowledge = knowledge_load(options->formats, options->rules, error);
    if (!knowledge)
        return STATUS_FAILED;
    bool rules = options->command == COMMAND_RULES;
    const GPtrArray *pages = rules ? knowledge->rule_pages : knowledge->format_pages;
    const char *wanted = options->operands[0];
    const char *shown = NULL;
    json_auto_t *rows = json_array();
    for (guint i = 0; i < pages->len; i++) {
        const Page *page = pages->pdata[i];
        shown = g_strcmp0(page->name, wanted) == 0 ? page->text : shown;
        json_array_append_new(rows,
                              json_pack("{s:s, s:s}", "name", page->name, "title", page->title));
    }
    if (wanted && !shown) {
        app_fail(error, "no page is called '%s'; stallscan %s lists them", wanted,
                 rules ? "rules" : "formats");
        return STATUS_FAILED;
    }
    g_autoptr(GString) text = g_string_new(shown);
    if (!wanted)
        table_append_text(text, rows, columns);
    if (!wanted && !rules)
        g_string_append(text, "\nAlso read: nvidia-smi (CSV, dmon, table), iotop, iostat -x, and "
                              "other logs by inference.\n");
    fputs(text->str, stdout);
    return STATUS_OK;
}
