/* iostat -x, in any version's layout: a track for each device. */
#include "parsers/telemetry/readers.h"
#include "parsers/telemetry/storage.h"

enum {
    MOST_COLUMNS = 40
};

typedef struct {
    size_t count;            /* of columns; 0 before the first heading */
    int busy, latency, read; /* their places, or -1 */
    double read_unit;
} Heading;

typedef struct {
    Capture capture;
    Heading heading;
    double poll_clock;
    bool has_banner; /* so the first report is the mean since boot */
    bool cpu_follows;
} Iostat;

static int place_of(const Span *cells, size_t count, const char *heading) {
    for (size_t c = 0; c < count; c++) {
        if (span_is(cells[c], heading))
            return (int)c;
    }
    return -1;
}

static bool read_heading(Heading *heading, const Span *cells, size_t count) {
    static const struct {
        const char *name;
        double bytes;
    } reads[] = {{"rkB/s", 1024}, {"rMB/s", 1024 * 1024}, {"rsec/s", 512}};
    int busy = place_of(cells, count, "%util");
    if (busy < 0 || (place_of(cells, count, "r/s") < 0 && place_of(cells, count, "tps") < 0))
        return false;
    int latency = place_of(cells, count, "r_await");
    *heading =
        (Heading){count, busy, latency >= 0 ? latency : place_of(cells, count, "await"), -1, 0};
    for (size_t i = 0; heading->read < 0 && i < G_N_ELEMENTS(reads); i++) {
        heading->read = place_of(cells, count, reads[i].name);
        heading->read_unit = reads[i].bytes;
    }
    return true;
}

static bool knows(G_GNUC_UNUSED Lexicon lexicon, Span line) {
    return span_contains(line, "%util");
}

static void *start(const Intake *intake) {
    return capture_new(intake, sizeof(Iostat));
}

static float cell_at(const Span *cells, int place) {
    return place < 0 ? NAN : (float)number_in_cell(cells[place], COMMA_IS_DECIMAL);
}

static bool read_line(Iostat *iostat, Span line) {
    Capture *capture = &iostat->capture;
    const Heading *heading = &iostat->heading;
    Span cells[MOST_COLUMNS];
    size_t count = span_split(line, ' ', cells, MOST_COLUMNS);
    bool cpu_figures = iostat->cpu_follows;
    iostat->cpu_follows = span_contains(line, "avg-cpu");
    if (read_heading(&iostat->heading, cells, count)) {
        storage_begin_poll(capture);
        iostat->poll_clock = capture->now;
        return true;
    }
    if (count == heading->count && count > 0 && !isnan(cell_at(cells, heading->busy))) {
        Sample sample = sample_blank(iostat->poll_clock, capture->number);
        sample.value[DISK_BUSY] = cell_at(cells, heading->busy);
        sample.value[DISK_LATENCY] = cell_at(cells, heading->latency);
        sample.value[DISK_READ] = cell_at(cells, heading->read) * (float)heading->read_unit;
        capture_add(capture, ENTITY_DISK, cells[0], &sample);
        return true;
    }
    bool banner = count > 2 && span_is(cells[0], "Linux") && span_contains(line, "CPU)");
    iostat->has_banner |= banner;
    return banner || cpu_figures || iostat->cpu_follows || capture_note_lone_time(capture, line);
}

static Uptake take(void *state, const Record *record, GError **error) {
    return capture_answer(state, read_line(state, record->text), error);
}

static bool finish(void *state, G_GNUC_UNUSED GError **error) {
    if (((Iostat *)state)->has_banner)
        storage_drop_first_poll(state);
    storage_sum_up(state);
    capture_deliver(state, iostat_reader.name, NULL);
    return true;
}

const Reader iostat_reader = {.name = "iostat",
                              .title = "iostat -x",
                              .knows = knows,
                              .take = take,
                              .start = start,
                              .finish = finish,
                              .free = capture_free};
