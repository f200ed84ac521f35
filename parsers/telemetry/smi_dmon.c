/* nvidia-smi dmon: blank-separated columns under a heading that starts with '#'. */
#include "parsers/base/limits.h"
#include "parsers/model/telemetry.h"
#include "parsers/text/number.h"

#include <math.h>

enum {
    MOST_COLUMNS = 48,
    COLUMN_IGNORED = GPU_MEASURES,
    COLUMN_GPU,
    COLUMN_THERMAL
};

typedef struct {
    size_t count;
    int meaning[MOST_COLUMNS];
} Dmon;

static void *start(void) {
    return g_new0(Dmon, 1);
}

static int meaning_of(Span heading) {
    static const struct {
        const char *name;
        int meaning;
    } headings[] = {
        {"gpu", COLUMN_GPU},       {"sm", GPU_UTIL},          {"fb", GPU_MEMORY_USED},
        {"pwr", GPU_POWER},        {"pclk", GPU_CLOCK},       {"gtemp", GPU_TEMPERATURE},
        {"temp", GPU_TEMPERATURE}, {"tviol", COLUMN_THERMAL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        if (span_is(heading, headings[i].name))
            return headings[i].meaning;
    }
    return COLUMN_IGNORED;
}

static bool read_heading(Dmon *dmon, Span line) {
    Span cells[MOST_COLUMNS];
    Dmon found = {.count = span_split(line, ' ', cells, MOST_COLUMNS)};
    bool names_gpu = false;
    bool measures = false;
    for (size_t c = 0; c < found.count; c++) {
        found.meaning[c] = meaning_of(cells[c]);
        names_gpu |= found.meaning[c] == COLUMN_GPU;
        measures |= found.meaning[c] < GPU_MEASURES;
    }
    if (names_gpu && measures && !span_contains(line, "command"))
        *dmon = found; /* pmon lists processes */
    return dmon->count > 0;
}

static bool take(void *state, Capture *capture, const Record *record) {
    Dmon *dmon = state;
    Span line = span_trim(record->text);
    if (line.start[0] == '#')
        return read_heading(dmon, (Span){line.start + 1, line.length - 1});
    Span cells[MOST_COLUMNS];
    if (dmon->count == 0 || !is_digit(line.start[0]) ||
        span_split(line, ' ', cells, MOST_COLUMNS) != dmon->count)
        return false;
    Stamp stamp;
    GpuSample sample = gpu_sample_blank();
    sample.clock = capture_note_time(capture, line, &stamp) ? capture->now : NAN;
    for (size_t c = 0; c < dmon->count; c++) {
        double value = number_in_cell(cells[c], COMMA_IS_DECIMAL);
        if (isnan(value))
            continue;
        if (dmon->meaning[c] < GPU_MEASURES)
            sample.value[dmon->meaning[c]] = (float)value;
        if (dmon->meaning[c] == COLUMN_GPU)
            sample.gpu = (int)fmin(value, LIMIT_GPUS);
        if (dmon->meaning[c] == COLUMN_THERMAL)
            sample.reasons = value > 0 ? REASON_SOFT_THERMAL : 0;
    }
    g_array_append_val(capture->telemetry->gpu, sample);
    return true;
}

static void finish(void *state, Capture *capture) {
    capture->format = "nvidia-smi-dmon";
    g_free(state);
}

const TelemetryReader smi_dmon_reader = {start, take, finish};
