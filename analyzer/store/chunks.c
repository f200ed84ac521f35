#include "analyzer/store/chunks.h"

#include <math.h>

enum {
    CHUNK_INTERVALS = 1024,
    FIELDS = 11,
    MOST_FIELD_BYTES = 28
};

/* By hand, because printf would take several times as long as reading the log did. */
static char *put_integer(char *out, int64_t value) {
    char digits[20];
    int count = 0;
    if (value < 0)
        *out++ = '-';
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[count++] = (char)('0' + rest % 10);
    } while (rest /= 10);
    while (count > 0)
        *out++ = digits[--count];
    return out;
}

static char *put_null(char *out) {
    return g_stpcpy(out, "null");
}

/* As an integer and a power of ten, with decimals until there are `least_digits` digits. */
static char *put_real(char *out, double value, double least_digits, int most_decimals) {
    if (!(fabs(value) < 1e15))
        return put_null(out);
    int decimals = 0;
    for (; value != 0 && fabs(value) < least_digits && decimals < most_decimals; decimals++)
        value *= 10;
    int64_t digits = (int64_t)(value + (value < 0 ? -0.5 : 0.5));
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    out = put_integer(out, digits);
    *out++ = 'e';
    return put_integer(out, -decimals);
}

static char *put_seconds(char *out, float seconds) {
    return put_real(out, seconds, 1e6, 18);
}

static char *comma(char *out) {
    *out = ',';
    return out + 1;
}

static char *put_interval(char *out, const Interval *interval) {
    *out++ = '[';
    out = comma(put_integer(out, interval->step));
    out = comma(put_integer(out, interval->steps));
    out = comma(put_seconds(out, interval->seconds));
    out = comma(interval->epoch == NO_EPOCH ? put_null(out) : put_integer(out, interval->epoch));
    out = comma(put_integer(out, interval->epoch_step));
    out = comma(put_seconds(out, interval->data_seconds));
    out = comma(put_seconds(out, interval->timer));
    out = comma(put_real(out, interval->clock, 1e14, 4));
    out = comma(put_real(out, interval->resolution, 1e2, 18));
    out = comma(put_integer(out, interval->record));
    out = put_integer(out, interval->flags);
    *out++ = ']';
    return out;
}

void chunks_save(Store *store, int64_t run_id, const char *phase, const GArray *intervals) {
    g_autofree char *text = g_malloc(
        (size_t)MIN(intervals->len, (guint)CHUNK_INTERVALS) * FIELDS * MOST_FIELD_BYTES + 3);
    for (guint first = 0; first < intervals->len; first += CHUNK_INTERVALS) {
        char *out = text;
        for (guint i = first; i < MIN(first + CHUNK_INTERVALS, intervals->len); i++) {
            *out++ = i == first ? '[' : ',';
            out = put_interval(out, &g_array_index(intervals, Interval, i));
        }
        g_stpcpy(out, "]");
        store_run(store, "INSERT INTO interval_chunk VALUES (?, ?, ?, ?)", "isis", run_id, phase,
                  (int64_t)first, text);
    }
}

static int32_t whole(double value, int32_t otherwise) {
    return fabs(value) <= G_MAXINT32 ? (int32_t)value : otherwise;
}

void chunks_load(Store *store, int64_t run_id, const char *phase, GArray *intervals) {
    sqlite3_stmt *chunks = store_query(
        store, "SELECT intervals FROM interval_chunk WHERE run_id = ? AND phase = ? ORDER BY first",
        "is", run_id, phase);
    while (store_next(store, chunks)) {
        const char *at = strchr(store_text(chunks, 0), '[');
        while (at && (at = strchr(at + 1, '['))) {
            double field[FIELDS];
            for (int f = 0; f < FIELDS; f++) {
                at += *at != '\0';
                field[f] = *at == 'n' ? NAN : g_ascii_strtod(at, NULL);
                at += strcspn(at, ",]");
            }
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
            g_array_append_val(intervals, interval);
            at = *at ? at : NULL;
        }
    }
}
