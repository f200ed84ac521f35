/* `stallscan sql` puts one read-only query to a store. */
#include "analyzer/cli/publish.h"
#include "analyzer/report/table.h"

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

static Status run_query(const Options *options, GError **error) {
    g_autoptr(Store) store = store_open(options->db, STORE_EXISTING, error);
    g_autoptr(sqlite3_stmt) statement =
        store ? query_prepare_reading(store_connection(store), options->operands[0], NULL, error)
              : NULL;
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
    return store_ok(store, error) ? publish_table(options, result, print_result, error)
                                  : STATUS_FAILED;
}

const Command SQL_COMMAND = {
    .name = "sql",
    .usage = "sql --db FILE QUERY",
    .least_operands = 1,
    .most_operands = 1,
    .needs_store = true,
    .prints_table = true,
    .run = run_query,
};
