/* schema-1.sql gives the order of an interval's fields. */
#include "analyzer/store/chunks.h"

#include "analyzer/store/packing.h"

enum {
    FIELDS = 11,
    RESOLUTION_DIGITS = 3
};

static void pack_interval(Packer *packer, const Interval *interval) {
    pack_begin_row(packer);
    pack_integer(packer, interval->step);
    pack_integer(packer, interval->steps);
    pack_real(packer, interval->seconds, FLOAT_DIGITS);
    pack_integer(packer, interval->epoch == NO_EPOCH ? NAN : (double)interval->epoch);
    pack_integer(packer, interval->epoch_step);
    pack_real(packer, interval->data_seconds, FLOAT_DIGITS);
    pack_real(packer, interval->timer, FLOAT_DIGITS);
    pack_clock(packer, interval->clock);
    pack_real(packer, interval->resolution, RESOLUTION_DIGITS);
    pack_integer(packer, interval->record);
    pack_integer(packer, interval->flags);
    pack_end_row(packer);
}

void chunks_save(Store *store, int64_t run_id, const char *phase, const GArray *intervals) {
    Packer packer = packer_new(intervals->len, FIELDS);
    for (guint first = 0; first < intervals->len; first += CHUNK_ROWS) {
        for (guint i = first; i < MIN(first + CHUNK_ROWS, intervals->len); i++)
            pack_interval(&packer, &g_array_index(intervals, Interval, i));
        store_run(store, "INSERT INTO interval_chunk VALUES (?, ?, ?, ?)", "isis", run_id, phase,
                  (int64_t)first, pack_finish(&packer));
    }
    g_free(packer.text);
}

static int32_t whole(double value, int32_t otherwise) {
    return fabs(value) <= G_MAXINT32 ? (int32_t)value : otherwise;
}

void chunks_load(Store *store, int64_t run_id, const char *phase, GArray *intervals) {
    sqlite3_stmt *chunks = store_query(
        store, "SELECT intervals FROM interval_chunk WHERE run_id = ? AND phase = ? ORDER BY first",
        "is", run_id, phase);
    double field[FIELDS];
    while (store_next(store, chunks)) {
        for (const char *at = store_text(chunks, 0); unpack_row(&at, field, FIELDS);) {
            Interval interval = {.step = whole(field[0], 0),
                                 .steps = whole(field[1], 1),
                                 .seconds = (float)field[2],
                                 .epoch = whole(field[3], NO_EPOCH),
                                 .epoch_step = whole(field[4], 0),
                                 .data_seconds = (float)field[5],
                                 .timer = (float)field[6],
                                 .clock = field[7],
                                 .resolution = (float)field[8],
                                 .record = (uint32_t)whole(field[9], 0),
                                 .flags = (uint32_t)whole(field[10], 0)};
            if (isfinite(interval.seconds) && interval.steps > 0) /* else the store is damaged */
                g_array_append_val(intervals, interval);
        }
    }
}
