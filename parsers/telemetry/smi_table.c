/* The plain nvidia-smi table, printed in a loop, or just its rows of figures. */
#include "parsers/telemetry/capture.h"
#include "parsers/telemetry/readers.h"

enum {
    MOST_WORDS = 16,
    LEAST_PART_OF_FILE =
        3 /* tables that fill less than a third are a log's, though it has no steps */
};

/* Few tables that a training script draws have so wide a column. */
static const char RULE[] = "-----------------------------+";

typedef struct {
    Capture capture;
    double gpu;  /* from the row above the figures */
    bool inside; /* the line before was the table's */
} SmiTable;

static bool holds_figures(Span line) {
    return span_contains(line, "MiB /") && span_contains(line, "|");
}

static bool knows(G_GNUC_UNUSED Lexicon lexicon, Span line) {
    return holds_figures(line);
}

static void *start(const Intake *intake) {
    return capture_new(intake, sizeof(SmiTable));
}

/* The number that ends just before `unit` stands for the `skip`+1st time, or NAN. */
static float figure_before(Span cell, const char *unit, int skip) {
    Span words[MOST_WORDS];
    size_t count = span_split(cell, ' ', words, MOST_WORDS);
    for (size_t i = 0; i < count; i++) {
        Number number;
        const char *end = number_scan(words[i], COMMA_IS_DECIMAL, &number);
        if (end && span_is(span_between(end, span_end(words[i])), unit) && skip-- == 0)
            return (float)number.value;
    }
    return NAN;
}

static void read_name(SmiTable *table, Span cell, uint32_t line) {
    Span words[MOST_WORDS];
    size_t count = span_split(cell, ' ', words, MOST_WORDS);
    if (count >= 3 && is_digit(words[0].start[0])) {
        table->gpu = number_in_cell(words[0], COMMA_IS_DECIMAL);
        facts_add(table->capture.intake->source->facts, "gpu",
                  span_between(words[1].start, span_end(words[count - 2])), line);
    }
}

static void read_versions(GArray *facts, Span banner, uint32_t line) {
    Span words[MOST_WORDS];
    size_t count = span_split(banner, ' ', words, MOST_WORDS);
    for (size_t i = 0; i + 2 < count; i++) {
        bool of_driver = span_is(words[i], "Driver") || span_is(words[i], "KMD"); /* from 610 */
        if (span_is(words[i + 1], "Version:"))
            facts_add(facts, of_driver ? "driver" : "cuda", words[i + 2], line);
    }
}

static void read_figures(SmiTable *table, const Span *cells) {
    Capture *capture = &table->capture;
    capture_note_time(capture, cells[0]);
    Sample sample = sample_blank(capture->now, capture->number + 1);
    float *value = sample.value;
    value[GPU_TEMPERATURE] = figure_before(cells[1], "C", 0);
    value[GPU_POWER_LIMIT] = figure_before(cells[1], "W", 1);
    value[GPU_POWER] = isnan(value[GPU_POWER_LIMIT]) && !span_contains(cells[1], "W /")
                           ? NAN
                           : figure_before(cells[1], "W", 0);
    value[GPU_MEMORY_USED] = figure_before(cells[2], "MiB", 0);
    value[GPU_MEMORY_TOTAL] = figure_before(cells[2], "MiB", 1);
    value[GPU_UTIL] = figure_before(cells[3], "%", 0);
    if (!isnan(value[GPU_TEMPERATURE]) || !isnan(value[GPU_UTIL])) {
        capture_add_gpu(capture, table->gpu, &sample);
        capture->number++;
    }
}

static bool read_line(SmiTable *table, const Record *record) {
    Span cells[MOST_WORDS];
    size_t count = span_split(record->text, '|', cells, MOST_WORDS);
    if (count < 3)
        return span_contains(record->text, RULE) ||
               capture_note_lone_time(&table->capture, record->text);
    bool banner = span_contains(cells[1], "NVIDIA-SMI");
    bool boxed = cells[0].length == 0 && cells[count - 1].length == 0;
    if (banner)
        read_versions(table->capture.intake->source->facts, cells[1], record->line);
    if (count >= 4 && span_contains(cells[2], ":"))
        read_name(table, cells[1], record->line);
    if (count >= 4 && span_contains(cells[2], "MiB /"))
        read_figures(table, cells);
    return banner || holds_figures(record->text) ||
           (boxed && (table->inside || record->index == 1));
}

static Uptake take(void *state, const Record *record, GError **error) {
    SmiTable *table = state;
    table->inside = read_line(table, record);
    return capture_answer(state, table->inside, error);
}

/* A training script prints the table as it starts or between steps, when the GPU is idle anyway. */
static bool finish(void *state, G_GNUC_UNUSED GError **error) {
    Capture *capture = state;
    const Source *source = capture->intake->source;
    if (!source->timeline && capture->lines_used >= source->records / LEAST_PART_OF_FILE)
        capture_deliver(capture, smi_table_reader.name, NULL);
    return true;
}

const Reader smi_table_reader = {.name = "nvidia-smi-table",
                                 .title = "The plain nvidia-smi table, in a loop",
                                 .knows = knows,
                                 .take = take,
                                 .start = start,
                                 .finish = finish,
                                 .free = capture_free};
