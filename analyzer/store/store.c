/* Opens a store, brings it up to date, and runs cached statements on it. */
#include "analyzer/store/store.h"

#include "analyzer/base/assets.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum {
    APPLICATION_ID = 0x5374616C, /* "Stal" */
    APPLICATION_ID_OFFSET = 68,  /* in SQLite's file header */
    WAIT_FOR_WRITERS_MS = 10 * 60 * 1000,
};

struct Store {
    sqlite3 *db;
    char *path; /* NULL if temporary */
    GHashTable *statements;
    char *failure;
};

static void note_failure(Store *store) {
    if (store->failure)
        return;
    int system_error =
        sqlite3_errcode(store->db) == SQLITE_IOERR ? sqlite3_system_errno(store->db) : 0;
    store->failure = system_error ? g_strdup_printf("%s (%s)", sqlite3_errmsg(store->db),
                                                    g_strerror(system_error))
                                  : g_strdup(sqlite3_errmsg(store->db));
}

bool store_ok(const Store *store, GError **error) {
    return !store->failure ||
           app_fail(error, "%s: %s", store->path ? store->path : "temporary store", store->failure);
}

void store_script(Store *store, const char *sql) {
    if (!store->failure && sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(store);
}

void store_begin(Store *store) {
    if (sqlite3_get_autocommit(store->db))
        store_script(store, "BEGIN IMMEDIATE");
}

void store_commit(Store *store) {
    if (!sqlite3_get_autocommit(store->db))
        store_script(store, "COMMIT");
}

static void bind_json(sqlite3_stmt *statement, int place, const json_t *value) {
    if (json_is_integer(value) || json_is_boolean(value)) {
        sqlite3_bind_int64(statement, place, json_integer_value(value) + json_is_true(value));
    } else if (json_is_string(value)) {
        sqlite3_bind_text(statement, place, json_string_value(value), -1, SQLITE_TRANSIENT);
    } else {
        sqlite3_bind_text(statement, place,
                          json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(10)), -1, free);
    }
}

sqlite3_stmt *store_query(Store *store, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = store->failure ? NULL : g_hash_table_lookup(store->statements, sql);
    if (!statement) {
        if (store->failure ||
            sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK) {
            note_failure(store);
            return NULL;
        }
        g_hash_table_insert(store->statements, (gpointer)sql, statement);
    }
    va_list arguments;
    va_start(arguments, types);
    for (int place = 1; types[place - 1]; place++) {
        if (types[place - 1] == 'i') {
            sqlite3_bind_int64(statement, place, va_arg(arguments, int64_t));
        } else if (types[place - 1] == 'd') {
            sqlite3_bind_double(statement, place, va_arg(arguments, double));
        } else if (types[place - 1] == 's') {
            sqlite3_bind_text(statement, place, va_arg(arguments, const char *), -1,
                              SQLITE_TRANSIENT);
        } else if (types[place - 1] == 'j') {
            bind_json(statement, place, va_arg(arguments, const json_t *));
        } else {
            GArray *array = va_arg(arguments, GArray *);
            sqlite3_bind_blob64(statement, place, array->len ? array->data : "",
                                (sqlite3_uint64)array->len * g_array_get_element_size(array),
                                SQLITE_TRANSIENT);
        }
    }
    va_end(arguments);
    return statement;
}

bool store_next(Store *store, sqlite3_stmt *statement) {
    int status = statement ? sqlite3_step(statement) : SQLITE_DONE;
    if (status == SQLITE_ROW)
        return true;
    if (status != SQLITE_DONE)
        note_failure(store);
    sqlite3_reset(statement);
    return false;
}

json_t *store_collect(Store *store, sqlite3_stmt *statement) {
    json_t *rows = json_array();
    while (store_next(store, statement))
        json_array_append_new(rows, query_row(statement));
    return rows;
}

GArray *store_collect_ids(Store *store, sqlite3_stmt *statement) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    while (store_next(store, statement))
        g_array_append_vals(ids, &(int64_t){sqlite3_column_int64(statement, 0)}, 1);
    return ids;
}

int64_t store_finish(Store *store, sqlite3_stmt *statement) {
    int64_t value = 0;
    while (store_next(store, statement))
        value = sqlite3_column_int64(statement, 0);
    return value;
}

double store_real(sqlite3_stmt *statement, int column) {
    return sqlite3_column_type(statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(statement, column);
}

/* By its header alone, since even opening a stranger's database could replay its journal. */
static bool may_be_ours(const char *path, StoreAccess access, GError **error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return (errno == ENOENT && access == STORE_CREATE) ||
               app_fail(error, "%s: %s", path, g_strerror(errno));
    unsigned char header[APPLICATION_ID_OFFSET + 4] = {0};
    size_t length = fread(header, 1, sizeof header, file);
    bool empty = length == 0 && !ferror(file);
    fclose(file);
    uint32_t id = 0;
    memcpy(&id, header + APPLICATION_ID_OFFSET, sizeof id);
    return empty || GUINT32_FROM_BE(id) == APPLICATION_ID ||
           app_fail(error, "%s: not a stallscan store; left untouched", path);
}

static const char *migration_to(int64_t version) {
    g_autofree char *path =
        g_strdup_printf("analyzer/store/schema-%" G_GINT64_FORMAT ".sql", version);
    return asset_text(path);
}

/* All the steps make one transaction, so a store is never between versions. */
static bool migrate(Store *store, GError **error) {
    static const char read_version[] = "PRAGMA user_version";
    int64_t version = store_run(store, read_version, "");
    if (version != 0 && !migration_to(version)) {
        return app_fail(error,
                        "%s: written by a newer stallscan (store version %" G_GINT64_FORMAT
                        "); left untouched",
                        store->path, version);
    }
    if (migration_to(version + 1)) {
        store_begin(store);
        for (version = store_run(store, read_version, ""); migration_to(version + 1); version++)
            store_script(store, migration_to(version + 1));
        g_autofree char *stamp =
            g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %" G_GINT64_FORMAT,
                            APPLICATION_ID, version);
        store_script(store, stamp);
        store_commit(store);
    }
    return store_ok(store, error);
}

Store *store_open(const char *path, StoreAccess access, GError **error) {
    if (path && !may_be_ours(path, access, error))
        return NULL;
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, query_free);
    /* With a folder before it, so that SQLite takes no name for a URI or for ":memory:". Writable
     * even for a query, because only a writer can roll back what a killed scan left. */
    g_autofree char *file = !path                      ? g_strdup("")
                            : g_path_is_absolute(path) ? g_strdup(path)
                                                       : g_build_filename(".", path, NULL);
    if (sqlite3_open_v2(file, &store->db,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                            (access == STORE_CREATE ? SQLITE_OPEN_CREATE : 0),
                        NULL) != SQLITE_OK)
        note_failure(store);
    sqlite3_busy_timeout(store->db, WAIT_FOR_WRITERS_MS);
    store_script(store, "PRAGMA cache_size = -16000");
    if (!path)
        store_script(store, "PRAGMA journal_mode = OFF");
    return migrate(store, error) ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store) {
    if (store) {
        g_hash_table_unref(store->statements);
        sqlite3_close_v2(store->db);
        g_free(store->path);
        g_free(store->failure);
        g_free(store);
    }
}

sqlite3 *store_connection(Store *store) {
    return store->db;
}

bool store_is_lasting(const Store *store) {
    return store->path != NULL;
}
