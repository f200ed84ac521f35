/* Asks for one run's name, parameters and metrics. */
#include "parsers/trackers/mlflow_db.h"

#include "parsers/base/error.h"
#include "parsers/trackers/mlflow.h"

#include <sqlite3.h>

enum {
    PATIENCE_MILLISECONDS = 5000 /* a run that is being logged locks the file for moments */
};

/* Each row of ROWS is a kind, a key, and a text or a value with its clock and step. */
static const char RUNS[] = "SELECT run_uuid FROM runs WHERE lifecycle_stage IS NOT 'deleted' "
                           "ORDER BY start_time, run_uuid";
static const char ROWS[] =
    "SELECT 'name', '', name, 0, 0 FROM runs WHERE run_uuid = ?1 "
    "UNION ALL SELECT 'param', key, value, 0, 0 FROM params WHERE run_uuid = ?1 "
    "UNION ALL SELECT 'metric', key, value, timestamp, step FROM metrics WHERE run_uuid = ?1 "
    "ORDER BY 4, 5, 2";

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* NULL on failure, which `db` then describes. */
static sqlite3_stmt *ask(const char *path, const char *sql, sqlite3 **db) {
    sqlite3_stmt *rows = NULL;
    if (sqlite3_open_v2(path, db, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK)
        return NULL;
    sqlite3_busy_timeout(*db, PATIENCE_MILLISECONDS);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL); /* one might never end */
    sqlite3_prepare_v2(*db, sql, -1, &rows, NULL);
    return rows;
}

static Span text_in(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return span_of(text ? text : "");
}

GStrv mlflow_db_list(const char *path) {
    g_autoptr(sqlite3) db = NULL;
    g_autoptr(sqlite3_stmt) row = ask(path, RUNS, &db);
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    while (row && sqlite3_step(row) == SQLITE_ROW)
        g_strv_builder_add(ids, text_in(row, 0).start);
    return row ? g_strv_builder_end(ids) : NULL;
}

static void take_row(Board *board, sqlite3_stmt *row) {
    if (span_is(text_in(row, 0), "metric"))
        mlflow_add(board, text_in(row, 1), sqlite3_column_double(row, 3),
                   sqlite3_column_double(row, 2), sqlite3_column_double(row, 4));
    else if (span_is(text_in(row, 0), "param"))
        board_set(board, text_in(row, 1), text_in(row, 2));
    else
        board_name(board, text_in(row, 2));
}

bool mlflow_db_read(const char *path, const char *id, Board *board, Identity *identity,
                    GError **error) {
    g_autoptr(sqlite3) db = NULL;
    g_autoptr(sqlite3_stmt) row = ask(path, ROWS, &db);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(digest, (const guchar *)id, -1);
    board->tracker = TRACKER_MLFLOW;
    int status = row ? sqlite3_bind_text(row, 1, id, -1, SQLITE_STATIC) : SQLITE_ERROR;
    while (row && (status = sqlite3_step(row)) == SQLITE_ROW && board_has_room(board, error)) {
        take_row(board, row);
        g_checksum_update(digest, (const guchar *)text_in(row, 3).start, -1);
    }
    if (status != SQLITE_DONE && status != SQLITE_ROW)
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_IO, sqlite3_errmsg(db));
    *identity = (Identity){.size = (int64_t)board->points};
    g_strlcpy(identity->hash, g_checksum_get_string(digest), sizeof identity->hash);
    return status == SQLITE_DONE;
}
