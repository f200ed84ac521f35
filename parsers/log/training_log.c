#include "parsers/log/training_log.h"

#include "parsers/bars/choice.h"
#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/log/survey.h"
#include "parsers/model/facts.h"

typedef struct {
    Source *source;
    const ReadOptions *options;
    Remarks remarks;
    LineReader *lines; /* NULL if no format fits */
    BarReader *bars;   /* NULL with --pattern */
    uint32_t line_records, bar_records;
} Pass;

static bool within_limits(const Pass *pass, GError **error) {
    if (pass->source->timeline->steps->len + (pass->bars ? bar_reader_size(pass->bars) : 0) >
        LIMIT_MEASUREMENTS) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT,
                    "more than %d timed lines; split the file", LIMIT_MEASUREMENTS);
        return false;
    }
    if (matcher_abandoned(pass->remarks.lexicon.matcher) > LIMIT_ABANDONED_MATCHES) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT,
                    "a pattern backtracks too much on these lines");
        return false;
    }
    return true;
}

static bool read_records(Pass *pass, const char *path, bool bars_first, GError **error) {
    g_autoptr(Records) records = records_open(path, pass->source->mode, error);
    g_autoptr(GError) failure = NULL;
    Record record;
    while (records && records_next(records, &record, &failure) &&
           (record.index % 64 || within_limits(pass, &failure))) {
        pass->source->records = record.index;
        bool is_bar = bars_first && bar_reader_take(pass->bars, &record);
        if (!is_bar && pass->lines && line_reader_take(pass->lines, &record)) {
            pass->line_records++;
        } else if (is_bar || (!bars_first && pass->bars && bar_reader_take(pass->bars, &record))) {
            pass->bar_records++;
        } else {
            remarks_hear(&pass->remarks, &record);
        }
    }
    bool read = records && !failure;
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return read;
}

/* Whichever times the steps themselves, and covers most of the run. */
static bool bars_beat_lines(const BarLog *log, const Bar *first, const Timeline *by_lines) {
    if (by_lines->steps->len == 0)
        return true;
    if (first->purpose == BAR_EPOCHS)
        return by_lines->unit == UNIT_EPOCH &&
               first->end_interval - first->first_interval > by_lines->steps->len;
    return bar_choice_seconds(log) >=
           intervals_total_seconds(by_lines->steps) / (by_lines->unit == UNIT_EPOCH ? 10 : 2);
}

/* Rounding can leave a difference at or below zero, which times nothing. */
static void drop_empty_intervals(GArray *intervals) {
    Interval *all = (Interval *)intervals->data;
    guint kept = 0;
    uint32_t owed_flags = STARTS_ATTEMPT;
    for (guint i = 0; i < intervals->len; i++) {
        if (all[i].seconds > 1e-9 && all[i].steps > 0) {
            all[kept] = all[i];
            all[kept].data_seconds = CLAMP(all[i].data_seconds, 0, all[i].seconds);
            all[kept++].flags |= owed_flags;
            owed_flags = 0;
        } else {
            owed_flags |= all[i].flags & (STARTS_ATTEMPT | STARTS_EPOCH);
        }
    }
    g_array_set_size(intervals, kept);
}

static char *describe_inference(const Format *format, Field time_means, const Timeline *timeline) {
    static const char *const meanings[FIELD_COUNT] = {
        [FIELD_LAST] = "that of one step or epoch",
        [FIELD_MEAN] = "a running mean",
        [FIELD_INTERVAL] = "that of all the steps since the line before",
        [FIELD_ELAPSED] = "cumulative"};
    const Interval *steps = (const Interval *)timeline->steps->data;
    bool unchecked = time_means == FIELD_LAST && timeline->basis == BASIS_TIMER &&
                     timeline->steps->len > 2 && steps[2].step - steps[1].step > 1;
    if (!meanings[time_means])
        return g_strdup(format->title);
    return g_strconcat(format->title, "; the time is taken as ", meanings[time_means],
                       unchecked
                           ? ". Nothing in the log confirms that: if it covers all the steps since "
                             "the line before, give `--pattern` a group named `interval`"
                           : "",
                       NULL);
}

static const Format *finish(Pass *pass, const Format *line_format) {
    Source *source = pass->source;
    Timeline *timeline = source->timeline;
    Field time_means = pass->lines ? line_reader_finish(pass->lines) : FIELD_TIME;
    BarLog *log = pass->bars ? bar_reader_finish(pass->bars) : NULL;
    const Bar *first = log ? bar_choice_settle(log, pass->options->bar != NULL) : NULL;
    bool by_bars = first && (pass->options->bar || bars_beat_lines(log, first, timeline));
    if (by_bars) {
        timeline->startup_seconds = 0;
        bar_choice_build(log, timeline);
    } else if (line_format && line_format->inferred) {
        source->assumed = describe_inference(line_format, time_means, timeline);
    }
    drop_empty_intervals(timeline->steps);
    if (log)
        bar_choice_add_evaluations(log, timeline);
    source->records_used = pass->bar_records + (by_bars ? 0 : pass->line_records);
    return by_bars ? first->format : line_format;
}

static void apply_epoch_length(Source *source, int given) {
    Timeline *timeline = source->timeline;
    bool has_epochs = g_array_index(timeline->steps, Interval, 0).epoch != NO_EPOCH;
    int length = given > 0 ? given : facts_integer(source->facts, "steps_per_epoch");
    if (length > 0 && timeline->unit != UNIT_EPOCH && (!has_epochs || given > 0))
        timeline_divide_into_epochs(timeline, length);
}

bool training_log_read(Source *source, const char *path, const ReadOptions *options,
                       GError **error) {
    g_autoptr(Matcher) matcher = matcher_new();
    Lexicon lexicon = {options->catalog, matcher};
    g_autoptr(Records) head = records_open(path, source->mode, error);
    g_auto(Survey) survey = {0};
    if (!head || !survey_log(&survey, head, lexicon, options->pattern, error))
        return false;
    source->records = survey.records;
    source->timeline = timeline_new();
    Pass pass = {.source = source, .options = options};
    remarks_init(&pass.remarks, lexicon, source->facts, source->timeline->marks);
    g_autoptr(LineReader) lines = survey.layout.format
                                      ? line_reader_new(&survey.layout, &pass.remarks,
                                                        source->timeline, options->steps_per_epoch)
                                      : NULL;
    g_autoptr(BarReader) bars =
        options->pattern ? NULL : bar_reader_new(&pass.remarks, options->bar);
    pass.lines = lines;
    pass.bars = bars;
    if ((lines || survey.has_bars) && !read_records(&pass, path, survey.has_bars, error))
        return false;
    const Format *format = finish(&pass, survey.layout.format);
    if (source->timeline->steps->len == 0) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, survey.failure);
        return false;
    }
    source->format = g_strdup(format->name);
    if (format->framework)
        facts_add(source->facts, "framework", span_of(format->framework), 0);
    apply_epoch_length(source, options->steps_per_epoch);
    return true;
}
