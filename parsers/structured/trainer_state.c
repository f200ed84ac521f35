/* Reads Trainer's trainer_state.json. Its entries have a clock only where tokens were counted; else
 * the last of a finished run times the whole. */
#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/structured/readers.h"
#include "parsers/structured/whole.h"
#include "parsers/text/json.h"

static bool sniff(Span head) {
    Span opening = span_head(span_trim(head), 512);
    return opening.length > 0 && opening.start[0] == '{' &&
           span_contains(opening, "\"best_metric\"") && span_contains(opening, "\"global_step\"");
}

static double figure(const json_t *entry, const char *key, double most) {
    const json_t *value = json_object_get(entry, key);
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    return number >= 0 && number <= most ? number : NAN;
}

/* `lines` gets one for each interval, to be quoted. */
static void time_entries(const json_t *entries, Timeline *timeline, GString *lines) {
    Interval blank = {.clock = NAN, .epoch = NO_EPOCH, .data_seconds = NAN, .timer = NAN};
    Interval interval = blank;
    interval.flags = STARTS_ATTEMPT;
    double clock = 0;
    double evaluating = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        double step = figure(entry, "step", LIMIT_COUNTER);
        double runtime = figure(entry, "train_runtime", LIMIT_SECONDS);
        evaluating += fmax(figure(entry, "eval_runtime", LIMIT_SECONDS), 0);
        if (isnan(runtime) || !(step >= interval.step + 1.0))
            continue;
        interval.steps = (int32_t)step - interval.step;
        interval.step = interval.epoch_step = (int32_t)step;
        interval.seconds = (float)(runtime - clock - evaluating);
        interval.record = timeline->steps->len + 1;
        if (interval.seconds > 0) {
            g_array_append_val(timeline->steps, interval);
            g_string_append_printf(lines, "\"step\": %d, \"train_runtime\": %g\n", interval.step,
                                   runtime);
        }
        if (interval.seconds > 0 && evaluating > 0) {
            blank.seconds = (float)evaluating;
            blank.steps = 1;
            blank.step = interval.step;
            blank.record = interval.record;
            g_array_append_val(timeline->evaluations, blank);
        }
        interval.flags = interval.seconds > 0 ? 0 : STARTS_ATTEMPT; /* a resume resets the clock */
        clock = runtime;
        evaluating = 0;
    }
}

static bool finish(void *state, GError **error) {
    Source *source = ((Whole *)state)->intake->source;
    json_error_t problem;
    json_auto_t *root = json_from_python(whole_text(state), &problem);
    g_autoptr(Timeline) timeline = timeline_new();
    g_autoptr(GString) lines = g_string_new(NULL);
    time_entries(json_object_get(root, "log_history"), timeline, lines);
    if (!root) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_IO, "damaged JSON at line %d: %s", problem.line,
                    problem.text);
        return false;
    }
    if (timeline->steps->len == 0) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
                            "Trainer's state has no clock until the run has finished. Give the "
                            "console log, or the runs/ or wandb/ folder");
        return false;
    }
    bool times_only_all = timeline->steps->len == 1;
    double epochs = figure(root, "epoch", LIMIT_COUNTER);
    timeline->basis = BASIS_ELAPSED;
    timeline->trust = times_only_all ? TRUST_GUESSED : TRUST_DESCRIBED;
    timeline->epoch_length =
        epochs > 0 ? fmax(figure(root, "global_step", LIMIT_COUNTER) / epochs, 0) : 0;
    source->records = source->records_used = timeline->steps->len;
    source->timeline = g_steal_pointer(&timeline);
    source->tracker = TRACKER_TRAINER_STATE;
    transcript_keep(source->transcript, (Span){lines->str, lines->len});
    facts_add(source->facts, "framework", span_of("Trainer"), 0);
    source_name_format(source, tracker_name(source->tracker),
                       times_only_all ? "the file times only the whole run, with its saving, and "
                                        "that is taken not to have been resumed"
                                      : NULL);
    return true;
}

const Reader trainer_state_reader = {.name = "trainer-state",
                                     .title = "Trainer's trainer_state.json",
                                     .needs_text = true,
                                     .sniff = sniff,
                                     .feed = whole_feed,
                                     .start = whole_start,
                                     .finish = finish,
                                     .free = whole_free};
