/* Running other people's SQL safely, and rows as JSON. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <sqlite3.h>
#include <stdbool.h>

#define QUERY_ERROR g_quark_from_static_string("stallscan-query")

/* One statement that can only read. NULL and SQLite's complaint otherwise. `tables`, unless it is
 * NULL, gets the name of each table that it reads, by itself or through a view. It must free its
 * items. */
sqlite3_stmt *query_prepare_reading(sqlite3 *db, const char *sql, GPtrArray *tables,
                                    GError **error);

/* sqlite3_finalize, in the shape that GLib's containers need. */
void query_free(gpointer statement);

/* A column of the current row. Bytes that are not UTF-8 are replaced. Caller frees. */
json_t *query_value(sqlite3_stmt *statement, int column);

/* The current row, by column name. Caller frees. */
json_t *query_row(sqlite3_stmt *statement);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)
