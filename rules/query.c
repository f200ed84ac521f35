/* Prepares a statement under SQLite's authorizer, and turns its rows into JSON. */
#include "rules/query.h"

#include <math.h>

static int allow_reading(void *names, int action, const char *table,
                         G_GNUC_UNUSED const char *column, G_GNUC_UNUSED const char *database,
                         G_GNUC_UNUSED const char *view) {
    if (names && action == SQLITE_READ && table &&
        !g_ptr_array_find_with_equal_func(names, table, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(table));
    /* SQLite asks this of itself when json_each is first used; the statement is still read-only. */
    bool declares_function = action == SQLITE_UPDATE && g_strcmp0(table, "sqlite_master") == 0;
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION ||
                   action == SQLITE_RECURSIVE || declares_function
               ? SQLITE_OK
               : SQLITE_DENY;
}

/* The authorizer also names views, WITH clauses, functions such as json_each, and SQLite's schema.
 */
static void keep_only_tables(sqlite3 *db, GPtrArray *names) {
    for (guint i = names ? names->len : 0; i-- > 0;) {
        const char *name = names->pdata[i];
        if (g_str_has_prefix(name, "sqlite_") ||
            sqlite3_table_column_metadata(db, NULL, name, NULL, NULL, NULL, NULL, NULL, NULL) !=
                SQLITE_OK)
            g_ptr_array_remove_index(names, i);
    }
}

sqlite3_stmt *query_prepare_reading(sqlite3 *db, const char *sql, GPtrArray *tables,
                                    GError **error) {
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(sqlite3_stmt) second = NULL;
    const char *rest = NULL;
    sqlite3_set_authorizer(db, allow_reading, tables);
    int status = sqlite3_prepare_v2(db, sql, -1, &statement, &rest);
    g_autofree char *complaint = g_utf8_make_valid(sqlite3_errmsg(db), -1);
    bool alone = status == SQLITE_OK &&
                 sqlite3_prepare_v2(db, rest, -1, &second, NULL) == SQLITE_OK && !second;
    sqlite3_set_authorizer(db, NULL, NULL);
    if (status == SQLITE_AUTH || (statement && !sqlite3_stmt_readonly(statement))) {
        g_set_error_literal(error, QUERY_ERROR, 0, "the query may only read");
    } else if (status != SQLITE_OK) {
        g_set_error_literal(error, QUERY_ERROR, 0, complaint);
    } else if (!statement || !alone) {
        g_set_error_literal(error, QUERY_ERROR, 0, "exactly one statement is needed");
    } else {
        keep_only_tables(db, tables);
        return g_steal_pointer(&statement);
    }
    return NULL;
}

void query_free(gpointer statement) {
    sqlite3_finalize(statement);
}

json_t *query_value(sqlite3_stmt *statement, int column) {
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(statement, column));
    if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(statement, column)))
        return json_real(sqlite3_column_double(statement, column));
    const char *bytes = type == SQLITE_NULL || type == SQLITE_FLOAT
                            ? NULL
                            : (const char *)sqlite3_column_text(statement, column);
    if (!bytes)
        return json_null();
    g_autofree char *text = g_utf8_make_valid(bytes, sqlite3_column_bytes(statement, column));
    return json_string(text);
}

json_t *query_row(sqlite3_stmt *statement) {
    json_t *row = json_object();
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        json_object_set_new(row, sqlite3_column_name(statement, column),
                            query_value(statement, column));
    }
    return row;
}
