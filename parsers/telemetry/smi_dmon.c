/* nvidia-smi dmon: blank-separated columns under a heading that starts with '#'. */
#include "parsers/telemetry/capture.h"
#include "parsers/telemetry/readers.h"

enum {
    MOST_COLUMNS = 48,
    COLUMN_IGNORED = MEASURE_COUNT,
    COLUMN_GPU,
};

typedef struct {
    size_t count;              /* 0 before the first heading */
    int meaning[MOST_COLUMNS]; /* a Measure, or one of the above */
} Heading;

typedef struct {
    Capture capture;
    Heading heading;
} Dmon;

static int meaning_of(Span name) {
    static const struct {
        const char *name;
        int meaning;
    } columns[] = {
        {"gpu", COLUMN_GPU},       {"sm", GPU_UTIL},       {"fb", GPU_MEMORY_USED},
        {"pwr", GPU_POWER},        {"pclk", GPU_CLOCK},    {"gtemp", GPU_TEMPERATURE},
        {"temp", GPU_TEMPERATURE}, {"tviol", GPU_REASONS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (span_is(name, columns[i].name))
            return columns[i].meaning;
    }
    return COLUMN_IGNORED;
}

static bool read_heading(Heading *heading, Span line) {
    if (line.start[0] != '#' || span_contains(line, "command")) /* pmon lists processes */
        return false;
    Span cells[MOST_COLUMNS];
    Heading found = {
        .count = span_split((Span){line.start + 1, line.length - 1}, ' ', cells, MOST_COLUMNS)};
    bool names_gpu = false;
    bool measures = false;
    for (size_t c = 0; c < found.count; c++) {
        found.meaning[c] = meaning_of(cells[c]);
        names_gpu |= found.meaning[c] == COLUMN_GPU;
        measures |= found.meaning[c] < MEASURE_COUNT;
    }
    if (names_gpu && measures)
        *heading = found;
    return names_gpu && measures;
}

static bool knows(G_GNUC_UNUSED Lexicon lexicon, Span line) {
    Heading heading;
    return read_heading(&heading, line);
}

static void *start(const Intake *intake) {
    return capture_new(intake, sizeof(Dmon));
}

static bool read_line(Dmon *dmon, Span line) {
    Capture *capture = &dmon->capture;
    const Heading *heading = &dmon->heading;
    if (line.start[0] == '#')
        return read_heading(&dmon->heading, line) || heading->count > 0;
    Span cells[MOST_COLUMNS];
    if (!is_digit(line.start[0]) || span_split(line, ' ', cells, MOST_COLUMNS) != heading->count)
        return false;
    Sample sample =
        sample_blank(capture_note_time(capture, line) ? capture->now : NAN, ++capture->number);
    double index = 0;
    for (size_t c = 0; c < heading->count; c++) {
        double value = number_in_cell(cells[c], COMMA_IS_DECIMAL);
        if (heading->meaning[c] < MEASURE_COUNT && !isnan(value))
            sample.value[heading->meaning[c]] = (float)value;
        if (heading->meaning[c] == COLUMN_GPU)
            index = fmax(value, 0);
    }
    if (sample.value[GPU_REASONS] > 0)
        sample.value[GPU_REASONS] = REASON_SOFT_THERMAL; /* the column is a flag */
    capture_add_gpu(capture, index, &sample);
    return true;
}

static Uptake take(void *state, const Record *record, GError **error) {
    return capture_answer(state, read_line(state, span_trim(record->text)), error);
}

static bool finish(void *state, G_GNUC_UNUSED GError **error) {
    capture_deliver(state, smi_dmon_reader.name, NULL);
    return true;
}

const Reader smi_dmon_reader = {.name = "nvidia-smi-dmon",
                                .title = "nvidia-smi dmon",
                                .knows = knows,
                                .take = take,
                                .start = start,
                                .finish = finish,
                                .free = capture_free};
