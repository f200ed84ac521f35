/* iostat -x, in any version's layout. Each report becomes one IoSample, of its busiest device. */
#include "parsers/model/facts.h"
#include "parsers/model/telemetry.h"
#include "parsers/text/number.h"

#include <math.h>

enum {
    MOST_COLUMNS = 40
};

typedef struct {
    size_t count;            /* of columns; 0 outside a table */
    int busy, latency, read; /* their places, or -1 */
    double read_unit;
    bool has_banner; /* so the first report is the mean since boot */
} Iostat;

static void *start(void) {
    return g_new0(Iostat, 1);
}

static int place_of(const Span *cells, size_t count, const char *heading) {
    for (size_t c = 0; c < count; c++) {
        if (span_is(cells[c], heading))
            return (int)c;
    }
    return -1;
}

static void read_heading(Iostat *iostat, const Span *cells, size_t count) {
    static const struct {
        const char *name;
        double bytes;
    } reads[] = {{"rkB/s", 1024}, {"rMB/s", 1024 * 1024}, {"rsec/s", 512}};
    iostat->count = count;
    iostat->busy = place_of(cells, count, "%util");
    iostat->latency = place_of(cells, count, "r_await") >= 0 ? place_of(cells, count, "r_await")
                                                             : place_of(cells, count, "await");
    iostat->read = -1;
    for (size_t i = 0; iostat->read < 0 && i < G_N_ELEMENTS(reads); i++) {
        iostat->read = place_of(cells, count, reads[i].name);
        iostat->read_unit = reads[i].bytes;
    }
}

static float cell_at(const Span *cells, int place) {
    return place < 0 ? NAN : (float)number_in_cell(cells[place], COMMA_IS_DECIMAL);
}

static bool take(void *state, Capture *capture, const Record *record) {
    Iostat *iostat = state;
    GArray *samples = capture->telemetry->io;
    Span cells[MOST_COLUMNS];
    Stamp stamp;
    size_t count = span_split(record->text, ' ', cells, MOST_COLUMNS);
    if (place_of(cells, count, "%util") >= 0 &&
        (place_of(cells, count, "r/s") >= 0 || place_of(cells, count, "tps") >= 0)) {
        IoSample sample = io_sample_blank();
        sample.clock = capture->now;
        g_array_append_val(samples, sample);
        read_heading(iostat, cells, count);
        return true;
    }
    if (count == iostat->count && count > 0 && !isnan(cell_at(cells, iostat->busy))) {
        float *value = g_array_index(samples, IoSample, samples->len - 1).value;
        if (!(cell_at(cells, iostat->busy) <= value[IO_BUSY])) {
            value[IO_BUSY] = cell_at(cells, iostat->busy);
            value[IO_LATENCY] = cell_at(cells, iostat->latency);
            value[IO_READ] = cell_at(cells, iostat->read) * (float)iostat->read_unit;
        }
        return true;
    }
    bool banner = count > 2 && span_is(cells[0], "Linux") && span_contains(record->text, "CPU)");
    iostat->has_banner |= banner;
    bool cpu = span_contains(record->text, "avg-cpu") ||
               (count == 6 && iostat->count > 0 && is_digit(cells[0].start[0]));
    return banner || cpu || (count <= 3 && capture_note_time(capture, record->text, &stamp));
}

static void finish(void *state, Capture *capture) {
    GArray *samples = capture->telemetry->io;
    if (((Iostat *)state)->has_banner && samples->len > 1)
        g_array_remove_index(samples, 0);
    capture->format = "iostat";
    g_free(state);
}

const TelemetryReader iostat_reader = {start, take, finish};
