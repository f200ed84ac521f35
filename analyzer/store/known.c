/* Looks files and runs up by their hashes, and replaces the runs that have been outgrown. */
#include "analyzer/store/known.h"

#include "analyzer/base/assets.h"

#include "parsers/base/error.h"

bool known_size(Store *store, const char *analysis, const Found *file) {
    return store_run(store, "SELECT 1 FROM outline WHERE bytes = ? AND analysis = ? LIMIT 1", "is",
                     file->bytes, analysis);
}

void known_recall(Store *store, const char *analysis, Found *file) {
    sqlite3_stmt *row = store_query(
        store,
        "SELECT kind, clock_kind, first_clock, last_clock, first_step, last_step, "
        "reason, tracker, unit, measurements, seconds FROM outline WHERE hash = ? AND analysis = ?",
        "ss", file->identity.hash, analysis);
    while (store_next(store, row)) {
        file->outline = (Outline){
            (FileKind)sqlite3_column_int(row, 0),
            {(ClockKind)sqlite3_column_int(row, 1), store_real(row, 2), store_real(row, 3)},
            sqlite3_column_int(row, 4),
            sqlite3_column_int(row, 5),
            (Tracker)sqlite3_column_int(row, 7),
            (Unit)sqlite3_column_int(row, 8),
            (uint32_t)sqlite3_column_int64(row, 9),
            store_real(row, 10)};
        file->recalled = true;
        if (store_text(row, 6))
            file->error =
                g_error_new_literal(PARSE_ERROR, PARSE_ERROR_UNUSABLE, store_text(row, 6));
    }
}

void known_remember(Store *store, const char *analysis, const Found *file) {
    const Outline *outline = &file->outline;
    bool settled =
        file->error ? file->error->code == PARSE_ERROR_UNUSABLE : outline->kind != FILE_UNREAD;
    if (file->recalled || !settled || !file->identity.hash[0] || !found_is_one_file(file))
        return;
    store_begin(store);
    store_run(store,
              "INSERT OR REPLACE INTO outline VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              "ssiiddiisiiiid", file->identity.hash, analysis, (int64_t)outline->kind,
              (int64_t)outline->clock.kind, outline->clock.from, outline->clock.to,
              (int64_t)outline->first_step, (int64_t)outline->last_step,
              file->error ? file->error->message : NULL, file->bytes, (int64_t)outline->tracker,
              (int64_t)outline->unit, (int64_t)outline->measurements, outline->seconds);
}

int64_t known_run(Store *store, const char *analysis, const Plan *plan) {
    json_auto_t *hashes = json_array();
    for (guint i = 0; i < plan->members->len; i++)
        json_array_append_new(hashes, json_string(plan_file(plan, i)->identity.hash));
    return store_run(store, asset_sql("store/known-run"), "ssjs", plan_file(plan, 0)->identity.hash,
                     analysis, hashes, plan_file(plan, 0)->origin);
}

int64_t known_id_for(const Run *run) {
    const uint64_t least = 100000000000000; /* fifteen digits: the most that a spreadsheet keeps */
    uint64_t sum = 0;
    for (guint i = 0; i < run->sources->len; i++)
        sum += g_ascii_strtoull(g_array_index(run->sources, RunSource, i).identity.hash + 16, NULL,
                                16);
    return (int64_t)(least + sum % (9 * least));
}

void known_supersede(Store *store, int64_t id, const Run *run) {
    g_autoptr(GArray) outgrown = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = 0; i < run->sources->len; i++) {
        const RunSource *source = &g_array_index(run->sources, RunSource, i);
        sqlite3_stmt *row =
            store_query(store,
                        "SELECT run_id, hash, size FROM source "
                        "WHERE number = 1 AND run_id != ? AND origin = ? AND size <= ?",
                        "isi", id, source->origin, source->identity.size);
        while (store_next(store, row)) {
            int64_t other = sqlite3_column_int64(row, 0);
            int64_t size = sqlite3_column_int64(row, 2);
            Identity beginning = source->identity;
            bool read = source->file && (size == source->identity.size ||
                                         input_identify(source->file, size, &beginning, NULL));
            /* A tracker's folder is one run, however it has changed. */
            if (!source->file || (read && g_str_equal(beginning.hash, store_text(row, 1))))
                g_array_append_val(outgrown, other);
        }
    }
    for (guint i = 0; i < outgrown->len; i++) {
        store_run(store, "DELETE FROM run WHERE id = ?", "i", g_array_index(outgrown, int64_t, i));
        store_run(store, "INSERT OR IGNORE INTO superseded VALUES (?)", "i",
                  g_array_index(outgrown, int64_t, i));
    }
    store_run(store, "DELETE FROM superseded WHERE id = ?", "i", id);
}

GArray *known_find(Store *store, const char *key) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    sqlite3_stmt *row = store_query(store, asset_sql("store/find-runs"), "s", key);
    while (store_next(store, row))
        g_array_append_vals(ids, &(int64_t){sqlite3_column_int64(row, 0)}, 1);
    return ids;
}
