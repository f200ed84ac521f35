/* A record is a bar's frame, a timed line or a remark, tried in the likeliest order. */
#include "parsers/log/pass.h"

#include "parsers/bars/bar_reader.h"
#include "parsers/bars/choice.h"
#include "parsers/bars/evaluations.h"
#include "parsers/bars/numbering.h"
#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/model/facts.h"

enum {
    RECORDS_BETWEEN_CHECKS = 64
};

struct Pass {
    Source *source;
    const Survey *survey;
    Timeline *timeline;
    const ReadOptions *options;
    Remarks remarks;
    LineReader *lines; /* NULL if no format fits */
    BarReader *bars;   /* NULL with --pattern */
    uint32_t line_records, bar_records;
};

Pass *pass_new(const Intake *intake, const Survey *survey) {
    const ReadOptions *options = intake->options;
    Pass *pass = g_new(Pass, 1);
    *pass = (Pass){
        .source = intake->source, .survey = survey, .timeline = timeline_new(), .options = options};
    remarks_init(&pass->remarks, intake->lexicon, pass->source->facts, pass->timeline->marks);
    if (survey->layout.format)
        pass->lines = line_reader_new(&survey->layout, &pass->remarks, pass->timeline,
                                      options->steps_per_epoch);
    if (!options->pattern)
        pass->bars = bar_reader_new(&pass->remarks, options->bar);
    return pass;
}

void pass_free(Pass *pass) {
    if (pass) {
        line_reader_free(pass->lines);
        bar_reader_free(pass->bars);
        timeline_free(pass->timeline);
        g_free(pass);
    }
}

static bool within_limits(const Pass *pass, GError **error) {
    if (pass->timeline->steps->len + (pass->bars ? bar_reader_size(pass->bars) : 0) >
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

bool pass_take(void *state, const Record *record, GError **error) {
    Pass *pass = state;
    bool bars_first = pass->survey->has_bars;
    if (!pass->lines && !bars_first)
        return true;
    bool is_bar = bars_first && bar_reader_take(pass->bars, record);
    if (!is_bar && pass->lines && line_reader_take(pass->lines, record)) {
        pass->line_records++;
    } else if (is_bar || (!bars_first && pass->bars && bar_reader_take(pass->bars, record))) {
        pass->bar_records++;
    } else {
        remarks_hear(&pass->remarks, record);
    }
    return record->index % RECORDS_BETWEEN_CHECKS || within_limits(pass, error);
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

static const Format *settle(Pass *pass, char **assumed) {
    const Format *line_format = pass->survey->layout.format;
    Timeline *timeline = pass->timeline;
    Field time_means = pass->lines ? line_reader_finish(pass->lines) : FIELD_TIME;
    BarLog *log = pass->bars ? bar_reader_finish(pass->bars) : NULL;
    const Bar *first = log ? bar_choice_settle(log, pass->options->bar != NULL) : NULL;
    bool by_bars = first && (pass->options->bar || bar_choice_beats_lines(log, first, timeline));
    if (by_bars) {
        timeline->startup_seconds = 0;
        pass->line_records = 0;
        bars_number_steps(log, first, facts_integer(pass->source->facts, "batch_size"), timeline);
    } else if (line_format && line_format->inferred) {
        *assumed = describe_inference(line_format, time_means, timeline);
    }
    drop_empty_intervals(timeline->steps);
    if (log)
        bars_add_evaluations(log, timeline);
    return by_bars ? first->format : line_format;
}

static void apply_epoch_length(Source *source, int given) {
    Timeline *timeline = source->timeline;
    bool has_epochs = g_array_index(timeline->steps, Interval, 0).epoch != NO_EPOCH;
    int length = given > 0 ? given : facts_integer(source->facts, "steps_per_epoch");
    if (length > 0 && timeline->unit != UNIT_EPOCH && (!has_epochs || given > 0))
        timeline_divide_into_epochs(timeline, length);
}

bool pass_finish(Pass *pass, GError **error) {
    Source *source = pass->source;
    g_autofree char *assumed = NULL;
    const Format *format = settle(pass, &assumed);
    if (pass->timeline->steps->len == 0) {
        g_autofree char *reason = survey_explain_failure(pass->survey);
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, reason);
        return false;
    }
    source->timeline = g_steal_pointer(&pass->timeline);
    source->records_used += pass->bar_records + pass->line_records;
    source_name_format(source, format->name, assumed);
    if (format->framework)
        facts_add(source->facts, "framework", span_of(format->framework), 0);
    apply_epoch_length(source, pass->options->steps_per_epoch);
    return true;
}
