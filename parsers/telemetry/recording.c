/* The samples file of `stallscan record`: facts, and at each moment a row for each thing sampled.
 */
#include "parsers/telemetry/recording.h"

#include "parsers/base/error.h"
#include "parsers/telemetry/job.h"
#include "parsers/telemetry/readers.h"

enum {
    MOST_CELLS = 64
};

static const EntityKind KINDS[] = {ENTITY_MACHINE, ENTITY_PROCESS, ENTITY_GPU};

/* Facts that come many times are joined into one. */
static const struct {
    const char *each, *all;
} LISTED[] = {{"missing", "not_recorded"}, {"package", "packages"}, {"variable", "variables"}};

typedef struct {
    JobCapture job;
    Measure columns[ENTITY_KIND_COUNT][MOST_CELLS]; /* MEASURE_COUNT for one that is not known */
    size_t column_count[ENTITY_KIND_COUNT];
    GString *lists[G_N_ELEMENTS(LISTED)];
} Recording;

static bool knows(G_GNUC_UNUSED Lexicon lexicon, Span line) {
    return span_opens_with(line, RECORDING_OPENING);
}

static void *start(const Intake *intake) {
    Recording *recording = job_capture_new(intake, sizeof(Recording));
    for (size_t k = 0; k < G_N_ELEMENTS(LISTED); k++)
        recording->lists[k] = g_string_new(NULL);
    return recording;
}

static void recording_free(void *state) {
    for (size_t k = 0; k < G_N_ELEMENTS(LISTED); k++)
        g_string_free(((Recording *)state)->lists[k], TRUE);
    job_capture_free(state);
}

static void read_columns(Recording *recording, const Span *cells, size_t count) {
    for (size_t k = 0; k < G_N_ELEMENTS(KINDS); k++) {
        EntityKind kind = KINDS[k];
        for (size_t c = 2; span_is(cells[1], entity_kind_name(kind)) && c < count; c++) {
            Measure m = 0;
            while (m < MEASURE_COUNT &&
                   !(measure_info(m)->kind == kind && span_is(cells[c], measure_info(m)->name)))
                m++;
            recording->columns[kind][c] = m;
            recording->column_count[kind] = count;
        }
    }
}

static void read_row(Recording *recording, EntityKind kind, const Span *cells, size_t count) {
    Capture *capture = &recording->job.capture;
    if (count != recording->column_count[kind] || capture->number == 0)
        return;
    Sample sample = sample_blank(capture->now, capture->number);
    for (size_t c = 2; c < count; c++) {
        if (recording->columns[kind][c] < MEASURE_COUNT)
            sample.value[recording->columns[kind][c]] =
                (float)number_in_cell(cells[c], COMMA_IS_DECIMAL);
    }
    double number = number_in_cell(cells[1], COMMA_IS_DECIMAL);
    if (kind == ENTITY_PROCESS)
        job_add_process(&recording->job, cells[1], &sample);
    else if (kind == ENTITY_GPU && number >= 0)
        capture_add_gpu(capture, number, &sample);
    else if (kind == ENTITY_MACHINE)
        capture_add(capture, kind, span_of(""), &sample);
}

static void read_fact(Recording *recording, Span name, Span value) {
    for (size_t k = 0; k < G_N_ELEMENTS(LISTED); k++) {
        GString *list = recording->lists[k];
        if (span_is(name, LISTED[k].each)) {
            g_string_append_printf(list, "%s%.*s", list->len ? ", " : "", (int)value.length,
                                   value.start);
            return;
        }
    }
    g_autofree char *key = span_to_text(name);
    facts_add(recording->job.capture.intake->source->facts, key, value, 0);
}

static void read_line(Recording *recording, Span line) {
    Span cells[MOST_CELLS];
    size_t count = span_split(line, ' ', cells, MOST_CELLS);
    if (count < 3)
        return;
    for (size_t k = 0; k < G_N_ELEMENTS(KINDS); k++) {
        if (cells[0].length == 1 && *cells[0].start == *entity_kind_name(KINDS[k]))
            read_row(recording, KINDS[k], cells, count);
    }
    if (span_is(cells[0], "at") && capture_note_time(&recording->job.capture, line))
        recording->job.capture.number++;
    else if (span_is(cells[0], "columns"))
        read_columns(recording, cells, count);
    else if (span_is(cells[0], "fact"))
        read_fact(recording, cells[1], span_trim(span_between(span_end(cells[1]), span_end(line))));
    else if ((span_is(cells[0], "born") || span_is(cells[0], "named")) && count == 6)
        job_describe_process(
            &recording->job, span_is(cells[0], "born"),
            (Lineage){cells[1], cells[2], span_is(cells[3], "forked"), cells[4], cells[5]});
}

static Uptake take(void *state, const Record *record, GError **error) {
    if (record->index == 1 &&
        !span_is(span_trim(record->text), RECORDING_OPENING RECORDING_VERSION)) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_IO, "a recording by a newer stallscan");
        return RECORD_FAILED;
    }
    if (!record->cut_short)
        read_line(state, record->text);
    return capture_answer(state, true, error);
}

static bool finish(void *state, GError **error) {
    Recording *recording = state;
    for (size_t k = 0; k < G_N_ELEMENTS(LISTED); k++) {
        if (recording->lists[k]->len > 0)
            facts_add(recording->job.capture.intake->source->facts, LISTED[k].all,
                      span_of(recording->lists[k]->str), 0);
    }
    job_sum_up(&recording->job);
    capture_deliver(state, recording_reader.name, NULL);
    if (recording->job.capture.samples == 0)
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
                            "the job ended before its first sample");
    return recording->job.capture.samples > 0;
}

const Reader recording_reader = {.name = "recording",
                                 .title = "The samples of stallscan record",
                                 .knows = knows,
                                 .take = take,
                                 .start = start,
                                 .finish = finish,
                                 .free = recording_free};
