/* Looks files and runs up by their hashes. */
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
              "INSERT OR REPLACE INTO outline VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              "ssiiddiisiiiidi", file->identity.hash, analysis, (int64_t)outline->kind,
              (int64_t)outline->clock.kind, outline->clock.from, outline->clock.to,
              (int64_t)outline->first_step, (int64_t)outline->last_step,
              file->error ? file->error->message : NULL, file->bytes, (int64_t)outline->tracker,
              (int64_t)outline->unit, (int64_t)outline->measurements, outline->seconds,
              file->identity.opening);
}

static uint64_t share_of_id(const Identity *identity) {
    return g_ascii_strtoull(identity->hash + 16, NULL, 16);
}

static int64_t id_of(uint64_t sum) {
    const uint64_t least = 100000000000000; /* fifteen digits: the most that a spreadsheet keeps */
    return (int64_t)(least + sum % (9 * least));
}

int64_t known_run(Store *store, const char *analysis, const Plan *plan, GHashTable *scanned) {
    uint64_t sum = 0;
    for (guint i = 0; i < plan->members->len; i++)
        sum += share_of_id(&plan_file(plan, i)->identity);
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT origin, source.path, matched_by FROM source JOIN run ON id = run_id "
                    "WHERE id = ? AND analysis = ? ORDER BY number",
                    "is", id_of(sum), analysis);
    guint alike = 0;
    for (guint i = 0; store_next(store, row); i++) {
        const Member *member =
            &g_array_index(plan->members, Member, MIN(i, plan->members->len - 1));
        g_autofree char *path = span_to_text(span_of(member->file->path));
        const Found *there = g_hash_table_lookup(scanned, store_text(row, 0));
        alike += g_str_equal(store_text(row, 0), member->file->origin)
                     ? g_str_equal(store_text(row, 1), path) &&
                           g_strcmp0(store_text(row, 2), member->match) == 0
                     : there && g_str_equal(there->identity.hash, member->file->identity.hash);
    }
    return alike == plan->members->len ? id_of(sum) : 0;
}

int64_t known_id_for(const Run *run) {
    uint64_t sum = 0;
    for (guint i = 0; i < run->sources->len; i++)
        sum += share_of_id(&g_array_index(run->sources, RunSource, i).identity);
    return id_of(sum);
}

GArray *known_find(Store *store, const char *key) {
    return store_ids(store, asset_sql("store/find-runs"), "s", key);
}
