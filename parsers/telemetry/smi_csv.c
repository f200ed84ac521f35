/* nvidia-smi --query-gpu=... --format=csv, and what spreadsheets and wrappers make of it. */
#include "parsers/base/limits.h"
#include "parsers/model/facts.h"
#include "parsers/telemetry/smi_columns.h"
#include "parsers/text/number.h"

#include "parsers/model/values.h"

#include <math.h>

typedef struct {
    SmiColumns columns;
    bool has_header;
    bool identified; /* a column tells the GPUs apart */
    GPtrArray *identifiers;
    GArray *block_starts; /* of guint: the first sample after each header */
    GArray *names;        /* of guint: a hash of each row's GPU name */
} SmiCsv;

static void *start(void) {
    SmiCsv *csv = g_new0(SmiCsv, 1);
    csv->identifiers = g_ptr_array_new_with_free_func(g_free);
    csv->block_starts = g_array_new(FALSE, FALSE, sizeof(guint));
    csv->names = g_array_new(FALSE, FALSE, sizeof(guint));
    return csv;
}

static int number_for(GPtrArray *identifiers, Span identifier) {
    guint i = 0;
    while (i < identifiers->len && !span_is(identifier, identifiers->pdata[i]))
        i++;
    if (i == identifiers->len && i < LIMIT_GPUS)
        g_ptr_array_add(identifiers, g_strndup(identifier.start, identifier.length));
    return (int)i;
}

static double measure_in(Span cell, int meaning) {
    bool large = meaning == GPU_MEMORY_USED || meaning == GPU_MEMORY_TOTAL ||
                 meaning == SMI_MEMORY_FREE || meaning == GPU_CLOCK || meaning == GPU_CLOCK_MAX;
    if (!large)
        return number_in_cell(cell, COMMA_IS_DECIMAL);
    /* These are whole numbers, so a mark before exactly three digits groups thousands. */
    double value = 0;
    const char *at = cell.start;
    for (; at < span_end(cell) &&
           (is_digit(*at) || *at == '\'' || (uint8_t)*at > 127 || strchr(",. ", *at));
         at++) {
        const char *digits = at + 1;
        while (!is_digit(*at) && digits < span_end(cell) && is_digit(*digits))
            digits++;
        if (strchr(",.", *at) && digits - at != 4)
            break;
        value = is_digit(*at) ? value * 10 + (*at - '0') : value;
    }
    return cell.length > 0 && is_digit(cell.start[0]) && value < 1e9 ? value : NAN;
}

static double time_in(Capture *capture, Span cell) {
    Stamp stamp;
    if (stamp_find(cell, &stamp))
        return clock_read(&capture->clock, &stamp);
    double seconds = clock_from_unix(number_in_cell(cell, COMMA_IS_DECIMAL));
    if (!isnan(seconds))
        capture->clock.kind = CLOCK_DATED;
    return seconds;
}

static void read_cell(SmiCsv *csv, Capture *capture, SmiColumn column, Span cell, GpuSample *sample,
                      uint32_t line) {
    char mask[20] = {0};
    double index = 0;
    switch (column.meaning) {
    case SMI_TIME:
        sample->clock = time_in(capture, cell);
        break;
    case SMI_INDEX:
        index = number_in_cell(cell, COMMA_IS_DECIMAL);
        sample->gpu = index >= 0 ? (int)fmin(index, LIMIT_GPUS) : sample->gpu;
        csv->identified |= index >= 0;
        break;
    case SMI_IDENTIFIER:
        sample->gpu = sample->gpu < 0 ? number_for(csv->identifiers, cell) : sample->gpu;
        csv->identified = true;
        break;
    case SMI_NAME:
    case SMI_DRIVER:
        facts_add(capture->facts, column.meaning == SMI_NAME ? "gpu" : "driver", cell, line);
        break;
    case SMI_REASONS:
        memcpy(mask, cell.start, MIN(cell.length, sizeof mask - 1));
        if (mask[0] == '0')
            sample->reasons =
                MAX(sample->reasons, 0) | (int)(g_ascii_strtoull(mask, NULL, 16) & 0xFFFF);
        break;
    case SMI_REASON_FLAG:
        if (span_is(cell, "Active") || span_is(cell, "Not Active"))
            sample->reasons =
                MAX(sample->reasons, 0) | (span_is(cell, "Active") ? column.reason : 0);
        break;
    default:
        if (column.meaning < GPU_MEASURES)
            sample->value[column.meaning] = (float)measure_in(cell, column.meaning);
    }
}

static bool read_row(SmiCsv *csv, Capture *capture, const Record *record) {
    Span cells[SMI_MOST_COLUMNS];
    size_t count = smi_split(record->text, csv->columns.separator, cells);
    while (count > csv->columns.count && cells[count - 1].length == 0)
        count--;
    /* A wrapper may put a timestamp before the rows that the header lacks. */
    size_t extra = count == csv->columns.count + 1 && !isnan(time_in(capture, cells[0]));
    if (count - extra != csv->columns.count)
        return false;
    GpuSample sample = gpu_sample_blank();
    sample.clock = extra ? time_in(capture, cells[0]) : capture->now;
    sample.gpu = -1;
    guint name = 0;
    double free_memory = NAN;
    for (size_t c = 0; c < csv->columns.count; c++) {
        SmiColumn column = csv->columns.at[c];
        read_cell(csv, capture, column, cells[c + extra], &sample, record->line);
        name = column.meaning == SMI_NAME ? (guint)span_letters_hash(cells[c + extra]) : name;
        free_memory = column.meaning == SMI_MEMORY_FREE
                          ? measure_in(cells[c + extra], column.meaning)
                          : free_memory;
    }
    float *used = &sample.value[GPU_MEMORY_USED];
    float *total = &sample.value[GPU_MEMORY_TOTAL];
    if (isnan(*total))
        *total = *used + (float)free_memory;
    if (isnan(*used))
        *used = *total - (float)free_memory;
    if (!csv->has_header && *used > *total) {
        float larger = *used;
        *used = *total;
        *total = larger;
    }
    bool measured = false;
    for (GpuMeasure measure = 0; measure < GPU_MEASURES; measure++)
        measured |= !isnan(sample.value[measure]);
    if (!measured || sample.value[GPU_UTIL] > 100)
        return false;
    sample.gpu = MAX(sample.gpu, 0);
    g_array_append_val(capture->telemetry->gpu, sample);
    g_array_append_val(csv->names, name);
    return true;
}

static bool take(void *state, Capture *capture, const Record *record) {
    SmiCsv *csv = state;
    if (smi_columns_from_header(&csv->columns, record->text)) {
        csv->has_header = true;
        g_array_append_val(csv->block_starts, capture->telemetry->gpu->len);
        return true;
    }
    if (csv->columns.count == 0)
        smi_columns_from_units(&csv->columns, record->text);
    Stamp stamp;
    bool lone_time = csv->columns.count == 1 && capture_note_time(capture, record->text, &stamp);
    if (csv->columns.count > 0 && !lone_time && read_row(csv, capture, record))
        return true;
    if (!lone_time && record->text.length < 40)
        capture_note_time(capture, record->text, &stamp);
    return false;
}

/* Where each poll begins, if the timestamps come in tight groups with clear gaps between them. */
static void find_polls(const GArray *samples, GArray *starts) {
    const GpuSample *at = (const GpuSample *)samples->data;
    double mean_gap = (at[samples->len - 1].clock - at[0].clock) / samples->len;
    g_array_set_size(starts, 0);
    for (guint i = 0; mean_gap > 0 && i < samples->len; i++) {
        if (i == 0 || at[i].clock - at[i - 1].clock > fmin(mean_gap / 4, 0.1))
            g_array_append_val(starts, i);
    }
}

/* The length that nearly all blocks have, or 0. */
static guint usual_length(const GArray *starts, guint count) {
    g_autofree double *lengths = g_new(double, starts->len + 1);
    for (guint b = 0; b < starts->len; b++) {
        lengths[b] = (b + 1 < starts->len ? g_array_index(starts, guint, b + 1) : count) -
                     g_array_index(starts, guint, b);
    }
    double usual = median(lengths, starts->len);
    guint agreeing = 0;
    for (guint b = 0; b < starts->len; b++)
        agreeing += lengths[b] == usual;
    return starts->len >= 2 && usual <= 16 && agreeing >= 0.8 * starts->len ? (guint)usual : 0;
}

/* The shortest cycle in which GPUs of different models repeat. */
static guint name_cycle(const GArray *names) {
    const guint *name = (const guint *)names->data;
    for (guint cycle = 1; cycle <= 16; cycle++) {
        guint i = cycle;
        while (i < names->len && name[i] == name[i - cycle])
            i++;
        if (i >= names->len)
            return cycle;
    }
    return 1;
}

static void number_by_position(SmiCsv *csv, GArray *samples) {
    GArray *starts = csv->block_starts;
    guint gpus = usual_length(starts, samples->len);
    if (gpus == 0) {
        find_polls(samples, starts);
        gpus = usual_length(starts, samples->len);
    }
    if (gpus == 0) {
        g_array_set_size(starts, 0);
        gpus = name_cycle(csv->names);
    }
    for (guint i = 0, block = 0, first = 0; i < samples->len; i++) {
        for (; block < starts->len && g_array_index(starts, guint, block) <= i; block++)
            first = g_array_index(starts, guint, block);
        g_array_index(samples, GpuSample, i).gpu = (int)((i - first) % gpus);
    }
}

static void finish(void *state, Capture *capture) {
    SmiCsv *csv = state;
    if (capture->telemetry->gpu->len > 0 && !csv->identified)
        number_by_position(csv, capture->telemetry->gpu);
    capture->format = "nvidia-smi-csv";
    capture->assumed =
        csv->has_header
            ? NULL
            : "no header, so columns were told by their units; the first % is taken as GPU use";
    g_ptr_array_unref(csv->identifiers);
    g_array_unref(csv->block_starts);
    g_array_unref(csv->names);
    g_free(csv);
}

const TelemetryReader smi_csv_reader = {start, take, finish};
