/* nvidia-smi --query-gpu=... --format=csv, and what spreadsheets and wrappers make of it. */
#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/telemetry/readers.h"
#include "parsers/telemetry/smi_columns.h"
#include "parsers/telemetry/smi_polls.h"

enum {
    KNOWN_REASONS = 0xFFFF /* and so few that a float holds them exactly */
};

typedef struct {
    Capture capture;
    SmiColumns columns;
    bool has_header;
    bool ambiguous;     /* the file opens with a row of bare numbers */
    size_t last_length; /* of the record before */
    GPtrArray *identifiers;
    Entity *unindexed;    /* the rows that no column gives to a GPU */
    GArray *block_starts; /* of guint: the first of those after each header */
    GArray *names;        /* of guint: a hash of each one's GPU model */
} SmiCsv;

/* What a row says besides its measures. */
typedef struct {
    Sample sample;
    double gpu; /* NAN if it does not say */
    double free_memory;
    guint name;
} Row;

static bool knows(Lexicon lexicon, Span line) {
    SmiColumns columns;
    return smi_columns_from_header(&columns, lexicon, line) ||
           smi_columns_from_units(&columns, lexicon, line) || smi_row_is_ambiguous(line);
}

static void *start(const Intake *intake) {
    SmiCsv *csv = capture_new(intake, sizeof *csv);
    csv->identifiers = g_ptr_array_new_with_free_func(g_free);
    csv->unindexed = entity_new(ENTITY_GPU, "", "");
    csv->block_starts = g_array_new(FALSE, FALSE, sizeof(guint));
    csv->names = g_array_new(FALSE, FALSE, sizeof(guint));
    return csv;
}

static guint number_for(GPtrArray *identifiers, Span identifier) {
    guint i = 0;
    while (i < identifiers->len && !span_is(identifier, identifiers->pdata[i]))
        i++;
    if (i == identifiers->len)
        g_ptr_array_add(identifiers, g_strndup(identifier.start, identifier.length));
    return i;
}

static double measure_in(Span cell, int meaning) {
    bool whole = meaning == GPU_MEMORY_USED || meaning == GPU_MEMORY_TOTAL ||
                 meaning == SMI_MEMORY_FREE || meaning == GPU_CLOCK || meaning == GPU_CLOCK_MAX;
    return number_in_cell(cell, whole ? ANY_MARK_GROUPS_THOUSANDS : COMMA_IS_DECIMAL);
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

static void add_reasons(Sample *sample, guint64 bits) {
    sample->value[GPU_REASONS] =
        (float)((guint64)fmaxf(sample->value[GPU_REASONS], 0) | (bits & KNOWN_REASONS));
}

static void read_cell(SmiCsv *csv, SmiColumn column, Span cell, Row *row, uint32_t line) {
    GArray *facts = csv->capture.intake->source->facts;
    char mask[20] = {0};
    switch (column.meaning) {
    case SMI_TIME:
        row->sample.clock = time_in(&csv->capture, cell);
        break;
    case SMI_INDEX:
        row->gpu = isnan(measure_in(cell, SMI_INDEX)) ? row->gpu : measure_in(cell, SMI_INDEX);
        break;
    case SMI_IDENTIFIER:
        row->gpu = isnan(row->gpu) ? number_for(csv->identifiers, cell) : row->gpu;
        break;
    case SMI_NAME:
        row->name = (guint)span_letters_hash(cell);
        facts_add(facts, "gpu", cell, line);
        break;
    case SMI_DRIVER:
        facts_add(facts, "driver", cell, line);
        break;
    case SMI_MEMORY_FREE:
        row->free_memory = measure_in(cell, column.meaning);
        break;
    case GPU_REASONS:
        memcpy(mask, cell.start, MIN(cell.length, sizeof mask - 1));
        if (mask[0] == '0')
            add_reasons(&row->sample, g_ascii_strtoull(mask, NULL, 16));
        break;
    case SMI_REASON_FLAG:
        if (span_is(cell, "Active") || span_is(cell, "Not Active"))
            add_reasons(&row->sample, span_is(cell, "Active") ? (guint64)column.reason : 0);
        break;
    case SMI_IGNORED:
        break;
    default:
        row->sample.value[column.meaning] = (float)measure_in(cell, column.meaning);
    }
}

/* Any two of used, free and total give the third. Without a header, the larger is the total. */
static void complete_memory(Row *row, bool has_header) {
    float *used = &row->sample.value[GPU_MEMORY_USED];
    float *total = &row->sample.value[GPU_MEMORY_TOTAL];
    if (isnan(*total))
        *total = *used + (float)row->free_memory;
    if (isnan(*used))
        *used = *total - (float)row->free_memory;
    if (!has_header && *used > *total) {
        float larger = *used;
        *used = *total;
        *total = larger;
    }
}

static bool is_measured(const Sample *sample) {
    bool any = false;
    for (Measure measure = GPU_UTIL; measure < GPU_REASONS; measure++)
        any |= !isnan(sample->value[measure]);
    return any && !(sample->value[GPU_UTIL] > 100);
}

/* A spreadsheet's "Total" or "Average" stands where a time or a figure should. */
static bool is_summary(Span first, int meaning) {
    Stamp stamp;
    return first.length > 0 && is_letter(first.start[0]) && !span_is(first, "N/A") &&
           (meaning == SMI_TIME || meaning == SMI_INDEX || meaning < GPU_REASONS) &&
           isnan(number_in_cell(first, COMMA_IS_DECIMAL)) && !stamp_find(first, &stamp);
}

static bool read_row(SmiCsv *csv, const Record *record) {
    Capture *capture = &csv->capture;
    Span cells[SMI_MOST_COLUMNS];
    size_t count = smi_split(record->text, csv->columns.separator, cells);
    while (count > csv->columns.count && cells[count - 1].length == 0)
        count--;
    /* A wrapper may put a timestamp before the rows that the header lacks. */
    size_t extra = count == csv->columns.count + 1 && !isnan(time_in(capture, cells[0]));
    if (count - extra != csv->columns.count || is_summary(cells[0], csv->columns.at[0].meaning))
        return false;
    Row row = {sample_blank(extra ? time_in(capture, cells[0]) : capture->now, capture->number + 1),
               NAN, NAN, 0};
    for (size_t c = 0; c < csv->columns.count; c++)
        read_cell(csv, csv->columns.at[c], cells[c + extra], &row, record->line);
    complete_memory(&row, csv->has_header);
    if (!is_measured(&row.sample))
        return false;
    capture->number++;
    if (isnan(row.gpu)) {
        entity_append(csv->unindexed, &row.sample);
        g_array_append_val(csv->names, row.name);
        capture->samples++;
    } else {
        capture_add_gpu(capture, row.gpu, &row.sample);
    }
    return true;
}

static bool read_line(SmiCsv *csv, const Record *record) {
    Lexicon lexicon = csv->capture.intake->lexicon;
    if (smi_columns_from_header(&csv->columns, lexicon, record->text)) {
        csv->has_header = true;
        g_array_append_val(csv->block_starts, csv->names->len);
        return true;
    }
    if (csv->columns.count == 0)
        smi_columns_from_units(&csv->columns, lexicon, record->text);
    if (csv->columns.count == 1 && capture_note_time(&csv->capture, record->text))
        return false; /* or it would pass for the one figure */
    if (csv->columns.count > 0 && read_row(csv, record))
        return true;
    capture_note_lone_time(&csv->capture, record->text);
    return false;
}

/* The capture was killed while it wrote the row, so its last number may have lost digits. */
static bool is_cut(const SmiCsv *csv, const Record *record) {
    const size_t usual_variation = 2;
    return record->cut_short && record->text.length + usual_variation < csv->last_length &&
           csv->capture.number > 1 && is_digit(span_end(record->text)[-1]);
}

static Uptake take(void *state, const Record *record, GError **error) {
    SmiCsv *csv = state;
    csv->ambiguous |= record->index == 1 && smi_row_is_ambiguous(record->text);
    bool is_own = !is_cut(csv, record) && read_line(csv, record);
    csv->last_length = record->text.length;
    return capture_answer(state, is_own, error);
}

static bool finish(void *state, GError **error) {
    SmiCsv *csv = state;
    if (csv->ambiguous && csv->capture.number == 0 && !csv->capture.intake->options->pattern) {
        g_set_error_literal(
            error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
            "rows of numbers with no header and no units, so nothing says which column is which. "
            "Add the header line, or capture with: nvidia-smi "
            "--query-gpu=timestamp,index,utilization.gpu,memory.used,clocks.sm --format=csv -l 1");
        return false;
    }
    if (csv->has_header && csv->capture.intake->source->records == 1) {
        g_set_error_literal(
            error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
            "an nvidia-smi header with no rows under it; let the capture run longer");
        return false;
    }
    if (entity_length(csv->unindexed) > 0)
        smi_deal_by_position(&csv->capture, csv->unindexed, csv->block_starts, csv->names);
    capture_deliver(
        &csv->capture, smi_csv_reader.name,
        csv->has_header
            ? NULL
            : "no header, so columns were told by their units; the first % is taken as GPU use");
    return true;
}

static void smi_csv_free(void *state) {
    SmiCsv *csv = state;
    g_ptr_array_unref(csv->identifiers);
    entity_free(csv->unindexed);
    g_array_unref(csv->block_starts);
    g_array_unref(csv->names);
    capture_free(csv);
}

const Reader smi_csv_reader = {.name = "nvidia-smi-csv",
                               .title = "nvidia-smi --query-gpu, as CSV",
                               .knows = knows,
                               .take = take,
                               .start = start,
                               .finish = finish,
                               .free = smi_csv_free};
