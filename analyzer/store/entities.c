/* schema-2.sql gives the layout of an entity's samples. */
#include "analyzer/store/entities.h"

#include "analyzer/store/packing.h"

enum {
    FIRST_PLACE = 2 /* after a sample's number and clock */
};

static void save_samples(Store *store, int64_t run_id, int64_t number, const Entity *entity) {
    Measure end = entity->end;
    while (end > entity->first && !entity->tracks[end - 1])
        end--;
    Packer packer = packer_new(entity_length(entity), FIRST_PLACE + end - entity->first);
    for (guint first = 0; first < entity_length(entity); first += CHUNK_ROWS) {
        for (guint i = first; i < MIN(first + CHUNK_ROWS, entity_length(entity)); i++) {
            pack_begin_row(&packer);
            pack_integer(&packer, entity_number(entity, i));
            pack_clock(&packer, entity_clock(entity, i));
            for (Measure measure = entity->first; measure < end; measure++)
                pack_real(&packer, entity_value(entity, measure, i), FLOAT_DIGITS);
            pack_end_row(&packer);
        }
        store_run(store, "INSERT INTO sample_chunk VALUES (?, ?, ?, ?)", "iiis", run_id, number,
                  (int64_t)first, pack_finish(&packer));
    }
    g_free(packer.text);
}

void entities_save(Store *store, int64_t run_id, const GPtrArray *entities) {
    for (int64_t number = 1; number <= entities->len; number++) {
        const Entity *entity = entities->pdata[number - 1];
        store_run(store, "INSERT INTO entity VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "iissssii", run_id,
                  number, entity_kind_name(entity->kind), entity->host, entity->name, entity->label,
                  (int64_t)entity->clock_kind, (int64_t)entity->aligned);
        for (Measure measure = entity->first; measure < entity->end; measure++) {
            if (entity->tracks[measure])
                store_run(store, "INSERT INTO track VALUES (?, ?, ?, ?, ?)", "iiiss", run_id,
                          number, (int64_t)FIRST_PLACE + measure - entity->first,
                          measure_info(measure)->name, measure_info(measure)->unit);
        }
        save_samples(store, run_id, number, entity);
    }
}

static void load_samples(Store *store, int64_t run_id, int64_t number, Entity *entity) {
    sqlite3_stmt *chunks = store_query(
        store, "SELECT samples FROM sample_chunk WHERE run_id = ? AND entity = ? ORDER BY first",
        "ii", run_id, number);
    double field[FIRST_PLACE + MEASURE_COUNT];
    while (store_next(store, chunks)) {
        for (const char *at = store_text(chunks, 0);
             unpack_row(&at, field, FIRST_PLACE + entity->end - entity->first);) {
            Sample sample = sample_blank(field[1], (uint32_t)fmin(fmax(field[0], 0), G_MAXUINT32));
            for (Measure measure = entity->first; measure < entity->end; measure++)
                sample.value[measure] = (float)field[FIRST_PLACE + measure - entity->first];
            entity_append(entity, &sample);
        }
    }
}

void entities_load(Store *store, int64_t run_id, GPtrArray *entities) {
    sqlite3_stmt *row = store_query(store,
                                    "SELECT number, kind, host, name, label, clock_kind, aligned "
                                    "FROM entity WHERE run_id = ? ORDER BY number",
                                    "i", run_id);
    while (store_next(store, row)) {
        EntityKind kind = entity_kind_named(store_text(row, 1));
        if (kind == ENTITY_KIND_COUNT)
            continue;
        g_autoptr(Entity) entity = entity_new(kind, store_text(row, 2), store_text(row, 3));
        entity->label = g_strdup(store_text(row, 4));
        entity->clock_kind = (ClockKind)sqlite3_column_int(row, 5);
        entity->aligned = sqlite3_column_int(row, 6);
        load_samples(store, run_id, sqlite3_column_int64(row, 0), entity);
        if (entity_length(entity) > 0)
            g_ptr_array_add(entities, g_steal_pointer(&entity));
    }
}
