/* Finds a run's earlier selves by their first file's path, content or opening. */
#include "analyzer/store/succession.h"

#include "analyzer/base/assets.h"

#define PASSING "CREATE TEMP TABLE IF NOT EXISTS passing (id INTEGER)"

static bool is_beyond_scan(GHashTable *scanned, const char *origin) {
    return !g_hash_table_contains(scanned, origin) && g_file_test(origin, G_FILE_TEST_EXISTS);
}

static bool has_files_beyond_scan(Store *store, int64_t id, GHashTable *scanned) {
    bool has = false;
    sqlite3_stmt *row =
        store_query(store, "SELECT origin FROM source WHERE run_id = ? AND number > 1", "i", id);
    while (store_next(store, row))
        has |= is_beyond_scan(scanned, store_text(row, 0));
    return has;
}

static bool begins_with(const RunSource *source, const char *hash, int64_t size) {
    Identity beginning = source->identity;
    return size <= beginning.size &&
           (size == beginning.size || input_identify(source->file, size, &beginning, NULL)) &&
           g_str_equal(beginning.hash, hash);
}

static void find_earlier(Store *store, int64_t id, const RunSource *source, GArray *found) {
    g_autofree char *unpacked = g_strdup(source->origin);
    *(strrchr(unpacked, '.') ? strrchr(unpacked, '.') : unpacked) = '\0';
    sqlite3_stmt *row =
        store_query(store, asset_sql("store/earlier-runs"), "isssi", id, source->origin, unpacked,
                    source->identity.hash, source->identity.opening);
    while (store_next(store, row)) {
        bool is_here = g_str_equal(store_text(row, 3), source->origin);
        if (!is_here && g_file_test(store_text(row, 3), G_FILE_TEST_EXISTS))
            continue;
        int64_t earlier = sqlite3_column_int64(row, 0);
        /* A tracker's folder is one run, however it has changed. */
        if (source->file ? begins_with(source, store_text(row, 1), sqlite3_column_int64(row, 2))
                         : is_here || g_str_equal(store_text(row, 1), source->identity.hash))
            g_array_append_val(found, earlier);
    }
}

void succession_settle(Store *store, int64_t id, const Run *run, GHashTable *scanned) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = 0; i < run->sources->len; i++)
        find_earlier(store, id, &g_array_index(run->sources, RunSource, i), found);
    for (guint i = 0; i < found->len; i++) {
        int64_t earlier = g_array_index(found, int64_t, i);
        if (!has_files_beyond_scan(store, earlier, scanned)) {
            store_run(store, "DELETE FROM run WHERE id = ?", "i", earlier);
            store_run(store, "INSERT OR IGNORE INTO superseded VALUES (?)", "i", earlier);
        } else if (run->sources->len == 1) {
            store_script(store, PASSING);
            store_run(store, "INSERT INTO passing VALUES (?)", "i", id);
        }
    }
    store_run(store, "DELETE FROM superseded WHERE id = ?", "i", id);
}

void succession_finish(Store *store) {
    if (store_run(store, "SELECT 1 FROM sqlite_temp_master WHERE name = 'passing'", ""))
        store_script(store, "DELETE FROM run WHERE id IN passing");
}
