/* Reads the CSV of a chart on W&B's site: an axis, then "RUN - KEY" columns for each run. Its rows
 * are a sample, so they time steps only if there are columns for both the step and the time. */
#include "parsers/base/error.h"
#include "parsers/io/text.h"
#include "parsers/structured/readers.h"
#include "parsers/structured/whole.h"

enum {
    MOST_COLUMNS = 1024,
    NONE = -1
};

typedef struct {
    Span headings[MOST_COLUMNS];
    guint filled[MOST_COLUMNS];
    size_t count;
} Chart;

static bool sniff(Span head) {
    Span line;
    return span_next_line(&head, &line) && span_contains(line, " - ") &&
           span_contains(line, "__MIN") && span_contains(line, "__MAX");
}

static Span run_of(Span heading) {
    const char *dash = g_strrstr_len(heading.start, (gssize)heading.length, " - ");
    return span_between(heading.start, dash ? dash : heading.start);
}

static Span key_of(Span heading) {
    Span run = run_of(heading);
    return run.length ? span_between(span_end(run) + strlen(" - "), span_end(heading)) : heading;
}

/* The axis, or one of the run's own columns. */
static int column_for(const Chart *chart, Lexicon lexicon, Span run, Word word) {
    for (size_t c = 0; c < chart->count; c++) {
        if ((c == 0 || spans_are_equal(run_of(chart->headings[c]), run)) &&
            lexicon_finds(lexicon, word, key_of(chart->headings[c])))
            return (int)c;
    }
    return NONE;
}

/* Of the run with most rows. */
static size_t fullest_column(Chart *chart, Span rows) {
    Span cells[MOST_COLUMNS];
    size_t fullest = 1;
    for (Span row; span_next_line(&rows, &row);) {
        size_t count = span_split(row, ',', cells, chart->count);
        for (size_t c = 1; c < count; c++) {
            chart->filled[c] += cells[c].length > 0;
            fullest = chart->filled[c] > chart->filled[fullest] ? c : fullest;
        }
    }
    return fullest;
}

/* A table of one run's steps and times, for the readers of text. */
static GString *rewrite(const Chart *chart, Span rows, size_t fullest, int step, int time) {
    GString *table = g_string_new("step,elapsed time\n");
    Span cells[MOST_COLUMNS];
    for (Span row; span_next_line(&rows, &row);) {
        if (span_split(row, ',', cells, chart->count) == chart->count && cells[fullest].length > 0)
            g_string_append_printf(table, "%.*s,%.*s\n", (int)cells[step].length, cells[step].start,
                                   (int)cells[time].length, cells[time].start);
    }
    return table;
}

static bool finish(void *state, GError **error) {
    const Intake *intake = ((Whole *)state)->intake;
    g_autofree Chart *chart = g_new0(Chart, 1);
    Span rows = whole_text(state);
    Span heading;
    span_next_line(&rows, &heading);
    chart->count = span_split(heading, ',', chart->headings, MOST_COLUMNS);
    size_t fullest = fullest_column(chart, rows);
    Span run = run_of(chart->headings[MIN(fullest, chart->count - 1)]);
    int step = column_for(chart, intake->lexicon, run, WORD_STEP_TAG);
    int time = column_for(chart, intake->lexicon, run, WORD_CLOCK_TAG);
    if (step == NONE || time == NONE || chart->count < 2) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
                    "a chart from W&B with no %s. Export one of _runtime against Step, or give the "
                    "wandb/ folder",
                    time == NONE ? "clock" : "steps");
        return false;
    }
    g_autoptr(GString) table = rewrite(chart, rows, fullest, step, time);
    if (!text_read(intake, (Span){table->str, table->len}, error))
        return false;
    intake->source->name = span_to_text(run);
    if (!spans_are_equal(run_of(chart->headings[1]), run_of(chart->headings[chart->count - 1])))
        source_note(intake->source, "of the chart's runs, only the one with most rows is read");
    return true;
}

const Reader wandb_export_reader = {.name = "wandb-export",
                                    .title = "A chart's CSV from the site of Weights & Biases",
                                    .needs_text = true,
                                    .sniff = sniff,
                                    .feed = whole_feed,
                                    .start = whole_start,
                                    .finish = finish,
                                    .free = whole_free};
