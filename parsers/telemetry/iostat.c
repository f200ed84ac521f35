/* iostat -x, in any version's layout: a track for each device. With --pretty or -h, the device
 * comes last, and a report is several tables of which the last has %util. */
#include "parsers/telemetry/columns.h"
#include "parsers/telemetry/readers.h"
#include "parsers/telemetry/storage.h"

enum {
    MOST_COLUMNS = 40,
    CPU_COLUMNS = 6
};

/* Of two columns for one measure, the later wins. */
static const Column COLUMNS[] = {
    {"%util", DISK_BUSY, 1},     {"await", DISK_LATENCY, 1},  {"r_await", DISK_LATENCY, 1},
    {"rsec/s", DISK_READ, 512},  {"rkB/s", DISK_READ, 1024},  {"rMB/s", DISK_READ, 1 << 20},
    {"wsec/s", DISK_WRITE, 512}, {"wkB/s", DISK_WRITE, 1024}, {"wMB/s", DISK_WRITE, 1 << 20},
};

typedef struct {
    size_t count; /* of columns; 0 before the first heading */
    size_t device;
    int place[G_N_ELEMENTS(COLUMNS)]; /* or -1 */
    bool continues;                   /* the report of the table before */
} Heading;

typedef struct {
    Capture capture;
    Heading heading;
    double poll_clock;
    bool has_banner; /* so the first report is the mean since boot */
    bool cpu_follows;
    char lone_device[64]; /* old versions give the name a line of its own with -h */
} Iostat;

static bool read_heading(Heading *heading, const Span *cells, size_t count) {
    bool device_last = count > 1 && span_is(cells[count - 1], "Device");
    bool opens = place_of(cells, count, "r/s") >= 0 || place_of(cells, count, "tps") >= 0;
    if (!device_last && !(opens && place_of(cells, count, "%util") >= 0))
        return false;
    *heading =
        (Heading){.count = count, .device = device_last ? count - 1 : 0, .continues = !opens};
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++)
        heading->place[c] = place_of(cells, count, COLUMNS[c].heading);
    return true;
}

static bool knows(G_GNUC_UNUSED Lexicon lexicon, Span line) {
    return span_contains(line, "%util") ||
           (span_contains(line, "r_await") && span_contains(line, "Device"));
}

static void *start(const Intake *intake) {
    return capture_new(intake, sizeof(Iostat));
}

/* --human writes "900.0M", in powers of 1024, whatever unit the heading names. */
static float value_of(Span cell, const Column *column) {
    Size size = size_in_cell(cell);
    return (float)(size.number * (size.bytes_each > 0 ? size.bytes_each : column->scale));
}

static bool read_row(Iostat *iostat, const Span *cells, size_t count) {
    Capture *capture = &iostat->capture;
    const Heading *heading = &iostat->heading;
    if (count != heading->count || count < 2 || capture->number == 0 ||
        isnan(value_of(cells[heading->device == 0], COLUMNS)) ||
        is_digit(cells[heading->device].start[0]))
        return false;
    if (!heading->continues) {
        Sample sample = sample_blank(iostat->poll_clock, capture->number);
        capture_add(capture, ENTITY_DISK, cells[heading->device], &sample);
    }
    Entity *disk = capture_entity(capture, ENTITY_DISK, cells[heading->device]);
    guint length = entity_length(disk);
    for (size_t c = 0; length > 0 && c < G_N_ELEMENTS(COLUMNS); c++) {
        if (heading->place[c] >= 0)
            entity_set(disk, COLUMNS[c].measure, length - 1,
                       value_of(cells[heading->place[c]], &COLUMNS[c]));
    }
    return true;
}

/* Joins a row to the name on the line before it. */
static bool read_split_row(Iostat *iostat, Span *cells, size_t count) {
    if (count == 1 && is_letter(cells[0].start[0]) && iostat->heading.count > 0) {
        g_snprintf(iostat->lone_device, sizeof iostat->lone_device, "%.*s", (int)cells[0].length,
                   cells[0].start);
        return true;
    }
    if (!*iostat->lone_device || count + 1 != iostat->heading.count)
        return false;
    memmove(cells + 1, cells, count * sizeof *cells);
    cells[0] = span_of(iostat->lone_device);
    return read_row(iostat, cells, count + 1);
}

/* %user %nice %system %iowait %steal %idle */
static void read_cpu_figures(Capture *capture, const Span *cells, size_t count) {
    const Column percent = {.scale = 1};
    Sample sample = sample_blank(capture->now, capture->number + 1);
    if (count != CPU_COLUMNS)
        return;
    sample.value[MACHINE_IO_WAIT] = value_of(cells[3], &percent);
    sample.value[MACHINE_CPU] = 100 - value_of(cells[5], &percent) - sample.value[MACHINE_IO_WAIT];
    capture_add(capture, ENTITY_MACHINE, span_of(""), &sample);
}

static bool read_line(Iostat *iostat, Span line) {
    Capture *capture = &iostat->capture;
    Span cells[MOST_COLUMNS];
    size_t count = span_split(line, ' ', cells, MOST_COLUMNS);
    bool cpu_figures = iostat->cpu_follows;
    iostat->cpu_follows = span_contains(line, "avg-cpu");
    if (cpu_figures)
        read_cpu_figures(capture, cells, count);
    if (read_heading(&iostat->heading, cells, count)) {
        if (!iostat->heading.continues) {
            storage_begin_poll(capture);
            iostat->poll_clock = capture->now;
        }
        return true;
    }
    bool banner = count > 2 && span_is(cells[0], "Linux") && span_contains(line, "CPU)");
    iostat->has_banner |= banner;
    return banner || cpu_figures || iostat->cpu_follows || read_row(iostat, cells, count) ||
           capture_note_lone_time(capture, line) || read_split_row(iostat, cells, count);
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
