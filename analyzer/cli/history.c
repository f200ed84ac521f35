/* `stallscan history` lists the stored runs, the time lost by cause, and the runs that got slower.
 */
#include "analyzer/base/assets.h"
#include "analyzer/cli/publish.h"
#include "analyzer/report/table.h"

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

static Status show_history(const Options *options, GError **error) {
    if (!check_date("since", options->since, error) || !check_date("until", options->until, error))
        return STATUS_FAILED;
    g_autoptr(Store) store = store_open(options->db, STORE_EXISTING, error);
    if (!store)
        return STATUS_FAILED;
    json_t *runs = store_rows(store, asset_sql("cli/history"), "sssssss", options->name,
                              options->since, options->until, options->pattern, options->cause,
                              options->severity, options->sort);
    json_t *causes = store_rows(store, asset_sql("cli/lost_by_cause"), "j", runs);
    if (json_array_size(runs) == 0 && (options->pattern || options->cause) && !options->quiet)
        list_known_names(store);
    json_auto_t *history =
        json_pack("{s:i, s:o, s:o}", "schema", 1, "runs", runs, "lost_by_cause", causes);
    return store_ok(store, error) ? publish_table(options, history, print_history, error)
                                  : STATUS_FAILED;
}

const Command HISTORY_COMMAND = {
    .name = "history",
    .usage = "history --db FILE",
    .needs_store = true,
    .takes_filters = true,
    .prints_table = true,
    .run = show_history,
};
