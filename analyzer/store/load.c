/* The reverse of save.c, for what a diagnosis reads. */
#include "analyzer/store/load.h"

#include "analyzer/store/chunks.h"
#include "analyzer/store/entities.h"

static void load_sources(Store *store, int64_t id, Run *run, int64_t modified) {
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT path, origin, hash, size, role, format, matched_by, assumed, lines, "
                    "lines_used FROM source WHERE run_id = ? ORDER BY number",
                    "i", id);
    while (store_next(store, row)) {
        RunSource source = {.path = g_strdup(store_text(row, 0)),
                            .origin = g_strdup(store_text(row, 1)),
                            .identity.size = sqlite3_column_int64(row, 3),
                            .role = g_intern_string(store_text(row, 4)),
                            .format = g_strdup(store_text(row, 5)),
                            .match = g_intern_string(store_text(row, 6)),
                            .assumed = g_strdup(store_text(row, 7)),
                            .records = (uint32_t)sqlite3_column_int64(row, 8),
                            .records_used = (uint32_t)sqlite3_column_int64(row, 9),
                            .modified = modified};
        g_strlcpy(source.identity.hash, store_text(row, 2), sizeof source.identity.hash);
        g_array_append_val(run->sources, source);
    }
}

static void load_facts(Store *store, int64_t id, Run *run) {
    sqlite3_stmt *row =
        store_query(store, "SELECT name, value, line FROM fact WHERE run_id = ?", "i", id);
    while (store_next(store, row))
        facts_add(run->facts, store_text(row, 0), span_of(store_text(row, 1)),
                  (uint32_t)sqlite3_column_int64(row, 2));
}

static void load_quotes(Store *store, int64_t id, Run *run) {
    sqlite3_stmt *row = store_query(
        store, "SELECT DISTINCT record, line, text FROM quote WHERE run_id = ? ORDER BY record",
        "i", id);
    while (store_next(store, row)) {
        Quote quote = {(uint32_t)sqlite3_column_int64(row, 0),
                       (uint32_t)sqlite3_column_int64(row, 1), g_strdup(store_text(row, 2))};
        g_array_append_val(run->quotes, quote);
    }
}

static void load_timeline(Store *store, int64_t id, Timeline *timeline) {
    chunks_load(store, id, "train", timeline->steps);
    chunks_load(store, id, "eval", timeline->evaluations);
    sqlite3_stmt *row = store_query(store,
                                    "SELECT name, record, line, time_of_day, message, concludes "
                                    "FROM mark WHERE run_id = ? ORDER BY number",
                                    "i", id);
    while (store_next(store, row)) {
        Mark mark = {g_intern_string(store_text(row, 0)),
                     (uint32_t)sqlite3_column_int64(row, 1),
                     (uint32_t)sqlite3_column_int64(row, 2),
                     store_real(row, 3),
                     sqlite3_column_int(row, 4),
                     sqlite3_column_int(row, 5),
                     false};
        g_array_append_val(timeline->marks, mark);
    }
    row = store_query(
        store,
        "SELECT rank, count, seconds, data_seconds FROM rank_pace WHERE run_id = ? ORDER BY number",
        "i", id);
    while (store_next(store, row)) {
        RankPace rank = {sqlite3_column_int(row, 0), sqlite3_column_int(row, 1), store_real(row, 2),
                         store_real(row, 3)};
        g_array_append_val(timeline->ranks, rank);
    }
}

/* What the reader knew of its own reading is kept among the run's figures. */
static void load_reading(Run *run, const char *figures_text) {
    Timeline *timeline = run->timeline;
    json_auto_t *figures = json_loads(figures_text, 0, NULL);
    const char *reading = json_string_value(json_object_get(figures, "reading"));
    run->trust_unknown = !reading;
    for (Trust trust = TRUST_GUESSED; trust <= TRUST_CONFIRMED; trust++) {
        if (g_strcmp0(reading, trust_name(trust)) == 0)
            timeline->trust = trust;
    }
    timeline->totals_unsure = json_is_true(json_object_get(figures, "totals_unsure"));
    timeline->unused_lines = (uint32_t)json_integer_value(json_object_get(figures, "unused_lines"));
    timeline->steps_left = json_number_value(json_object_get(figures, "steps_left"));
    timeline->epoch_length = json_number_value(json_object_get(figures, "epoch_length"));
    timeline->epoch_total = json_number_value(json_object_get(figures, "epoch_total"));
    timeline->throughput_unit =
        g_intern_string(json_string_value(json_object_get(figures, "throughput_unit")));
    for (StepPart part = 0; part < STEP_PARTS; part++) {
        g_autofree char *name = g_strconcat(step_part_name(part), "_seconds", NULL);
        timeline->part_seconds[part] = json_number_value(json_object_get(figures, name));
    }
}

Run *load_run(Store *store, int64_t id) {
    g_autoptr(Run) run = NULL;
    int64_t modified = 0;
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT name, unit, basis, clock_kind, startup_seconds, "
                    "zone_shift, strftime('%s', modified), figures FROM run WHERE id = ?",
                    "i", id);
    while (store_next(store, row)) {
        run = run_new(store_text(row, 0));
        run->timeline->unit = (Unit)sqlite3_column_int(row, 1);
        run->timeline->basis = (Basis)sqlite3_column_int(row, 2);
        run->timeline->clock_kind = (ClockKind)sqlite3_column_int(row, 3);
        run->timeline->startup_seconds = store_real(row, 4);
        run->zone_shift = store_real(row, 5);
        modified = sqlite3_column_int64(row, 6);
        load_reading(run, store_text(row, 7));
    }
    if (!run)
        return NULL;
    load_sources(store, id, run, modified);
    load_facts(store, id, run);
    load_quotes(store, id, run);
    load_timeline(store, id, run->timeline);
    entities_load(store, id, run->entities);
    return store_ok(store, NULL) ? g_steal_pointer(&run) : NULL;
}

GArray *load_chart(Store *store, int64_t id, int64_t pattern_number, const char *name) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    sqlite3_stmt *row = store_query(
        store, "SELECT points FROM chart WHERE run_id = ? AND pattern_number = ? AND name = ?",
        "iis", id, pattern_number, name);
    while (store_next(store, row)) {
        const void *bytes = sqlite3_column_blob(row, 0);
        g_array_append_vals(points, bytes,
                            (guint)((size_t)sqlite3_column_bytes(row, 0) / sizeof(Point)));
    }
    return points;
}
