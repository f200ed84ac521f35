/* The SQLite store: opening, migrations, transactions and statements.
 * The first failure sticks and later calls do nothing, so callers check once, with store_ok. */
#pragma once

#include "analyzer/base/app.h"
#include "rules/query.h"

#include <stdint.h>

typedef struct Store Store;

typedef enum {
    STORE_EXISTING,
    STORE_CREATE
} StoreAccess;

/* A NULL path gives a temporary store. Any file but a store of ours is refused untouched. */
Store *store_open(const char *path, StoreAccess access, GError **error);

/* Rolls back an open transaction. */
void store_close(Store *store);

sqlite3 *store_connection(Store *store);
bool store_is_lasting(const Store *store);

/* False, with the store's name and the cause, if anything has failed. */
bool store_ok(const Store *store, GError **error);

/* Does nothing inside a transaction. Waits for other writers. */
void store_begin(Store *store);
void store_commit(Store *store);

/* Statements are cached by the address of `sql`, which must be static. `types` has a letter for
 * each argument: i int64_t, d double (NAN is NULL), s string or NULL, j json_t, b GArray's bytes.
 */
sqlite3_stmt *store_query(Store *store, const char *sql, const char *types, ...);

/* Steps to the next row; false at the end. A statement must be stepped to its end. */
bool store_next(Store *store, sqlite3_stmt *statement);

/* The rest of the rows, as an array of objects. Caller frees. */
json_t *store_collect(Store *store, sqlite3_stmt *statement);

/* Of int64_t: the first column of the rest of the rows. Caller frees. */
GArray *store_collect_ids(Store *store, sqlite3_stmt *statement);

/* The last row's first column, or 0. */
int64_t store_finish(Store *store, sqlite3_stmt *statement);

#define store_run(store, ...) store_finish(store, store_query(store, __VA_ARGS__))
#define store_rows(store, ...) store_collect(store, store_query(store, __VA_ARGS__))
#define store_ids(store, ...) store_collect_ids(store, store_query(store, __VA_ARGS__))

/* SQL that is built at run time, and so not cached. */
void store_script(Store *store, const char *sql);

/* NAN for NULL. */
double store_real(sqlite3_stmt *statement, int column);

static inline const char *store_text(sqlite3_stmt *statement, int column) {
    return (const char *)sqlite3_column_text(statement, column);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
