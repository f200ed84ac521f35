/* top -b, pidstat and vmstat: tables whose headings name their columns. Of the processes that the
 * first two list, those of Python are taken for the job. */
#include "parsers/telemetry/columns.h"
#include "parsers/telemetry/job.h"
#include "parsers/telemetry/readers.h"

enum {
    MOST_CELLS = 40
};

#define KIB (1.0 / 1024)

static const Column COLUMNS[] = {
    {"%CPU", PROCESS_CPU, 1},         {"%wait", PROCESS_CPU_WAIT, 1},
    {"RES", PROCESS_MEMORY, KIB},     {"RSS", PROCESS_MEMORY, KIB},
    {"majflt/s", PROCESS_FAULTS, 1},  {"kB_rd/s", PROCESS_READ, 1024},
    {"kB_wr/s", PROCESS_WRITE, 1024}, {"threads", PROCESS_THREADS, 1},
    {"r", MACHINE_RUNNABLE, 1},       {"si", MACHINE_SWAP_IN, 1024},
    {"so", MACHINE_SWAP_OUT, 1024},   {"bi", MACHINE_DISK_READ, 1024},
    {"bo", MACHINE_DISK_WRITE, 1024}, {"wa", MACHINE_IO_WAIT, 1},
    {"id", MACHINE_CPU, 1},
};

typedef struct {
    JobCapture job;
    const char *tool;
    int place[G_N_ELEMENTS(COLUMNS)];
    int id, state, command; /* places; a table of the machine has none of them */
    size_t count;           /* of the heading's cells; 0 before the first */
    float cores;
} Table;

static bool is_vmstat_heading(Span line) {
    return span_contains(line, "swpd") && span_contains(line, "buff");
}

static bool knows(G_GNUC_UNUSED Lexicon lexicon, Span line) {
    bool lists_processes = span_contains(line, "PID") && !span_contains(line, "DISK READ") &&
                           (span_contains(line, "%CPU") || span_contains(line, "kB_rd/s"));
    return lists_processes || is_vmstat_heading(line);
}

static void *start(const Intake *intake) {
    Table *table = job_capture_new(intake, sizeof(Table));
    table->cores = NAN;
    return table;
}

static bool read_heading(Table *table, Span line, const Span *cells, size_t count) {
    int id = place_of(cells, count, "PID");
    int command = place_of(cells, count, "command");
    if (!is_vmstat_heading(line) && (id == NO_PLACE || command == NO_PLACE))
        return false;
    table->tool = id == NO_PLACE ? "vmstat" : !span_contains(line, "COMMAND") ? "pidstat" : "top";
    table->id = id;
    table->command = command;
    table->state = place_of(cells, count, "S");
    table->count = span_is(cells[0], "Average:") ? 0 : count;
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++)
        table->place[c] = place_of(cells, count, COLUMNS[c].heading);
    return true;
}

/* top writes large sizes as "1.2g". */
static Sample sample_of(const Table *table, const Span *cells) {
    Sample sample = sample_blank(table->job.capture.now, table->job.capture.number);
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
        if (table->place[c] == NO_PLACE)
            continue;
        Size size = size_in_cell(cells[table->place[c]]);
        sample.value[COLUMNS[c].measure] =
            (float)(size.number * COLUMNS[c].scale *
                    (size.bytes_each > 0 ? size.bytes_each * KIB : 1));
    }
    return sample;
}

static bool read_machine_row(Table *table, Span line, const Span *cells) {
    Capture *capture = &table->job.capture;
    capture_note_time(capture, line);
    if (!is_digit(*cells[0].start))
        return false;
    if (capture->number++ == 0)
        return true; /* the first is the mean since boot */
    Sample sample = sample_of(table, cells);
    sample.value[MACHINE_CPU] = 100 - sample.value[MACHINE_CPU] - sample.value[MACHINE_IO_WAIT];
    capture_add(capture, ENTITY_MACHINE, span_of(""), &sample);
    return true;
}

static bool read_process_row(Table *table, Span line, const Span *cells) {
    Capture *capture = &table->job.capture;
    Span id = cells[table->id];
    if (id.length == 0 || !is_digit(*id.start))
        return false;
    double before = capture->now;
    if (g_str_equal(table->tool, "pidstat") && capture_note_time(capture, line))
        capture->number += capture->now != before;
    Span command = span_between(cells[table->command].start, span_end(line));
    if (!lexicon_finds(capture->intake->lexicon, WORD_PYTHON_PROCESS, command))
        return true;
    Sample sample = sample_of(table, cells);
    if (table->state != NO_PLACE)
        sample.value[PROCESS_DISK_WAIT] = span_is(cells[table->state], "D") ? 100 : 0;
    Span none = span_of("");
    job_describe_process(&table->job, false,
                         (Lineage){id, none, false, cells[table->command], none});
    job_add_process(&table->job, id, &sample);
    return true;
}

static float figure_of(Lexicon lexicon, Word word, Span line) {
    return lexicon_finds(lexicon, word, line)
               ? (float)number_in_cell(matcher_group(lexicon.matcher, 1), COMMA_IS_DECIMAL)
               : NAN;
}

/* The lines above top's table, and pidstat's banner. */
static bool read_summary(Table *table, Span line) {
    Capture *capture = &table->job.capture;
    Lexicon lexicon = capture->intake->lexicon;
    table->cores = fmaxf(table->cores, figure_of(lexicon, WORD_BANNER_CORES, line));
    if (span_opens_with(line, "top - ")) {
        capture_note_time(capture, line);
        capture->number++;
    }
    Sample sample = sample_blank(capture->now, capture->number);
    sample.value[MACHINE_IO_WAIT] = figure_of(lexicon, WORD_TOP_IO_WAIT, line);
    sample.value[MACHINE_CPU] =
        100 - figure_of(lexicon, WORD_TOP_IDLE, line) - sample.value[MACHINE_IO_WAIT];
    if (!isnan(sample.value[MACHINE_CPU]))
        capture_add(capture, ENTITY_MACHINE, span_of(""), &sample);
    return lexicon_finds(lexicon, WORD_TOOL_SUMMARY, line);
}

static bool read_line(Table *table, Span line) {
    Span cells[MOST_CELLS];
    size_t count = span_split(line, ' ', cells, MOST_CELLS);
    if (count == 0 || cells[0].length == 0)
        return false;
    if (read_heading(table, line, cells, count) || read_summary(table, line))
        return true;
    return table->count > 0 && count >= table->count &&
           (table->id == NO_PLACE ? read_machine_row : read_process_row)(table, line, cells);
}

static Uptake take(void *state, const Record *record, GError **error) {
    return capture_answer(state, read_line(state, record->text), error);
}

static bool finish(void *state, G_GNUC_UNUSED GError **error) {
    Table *table = state;
    g_autofree char *cores = g_strdup_printf("%.0f", table->cores);
    if (table->cores > 0)
        facts_add(table->job.capture.intake->source->facts, "machine_cores", span_of(cores), 0);
    job_sum_up(&table->job);
    capture_deliver(state, table->tool, NULL);
    return true;
}

const Reader top_reader = {.name = "top",
                           .title = "top -b, pidstat and vmstat",
                           .knows = knows,
                           .take = take,
                           .start = start,
                           .finish = finish,
                           .free = job_capture_free};
