/* Gives each line's numbers what the remarks know, and passes them to a timekeeper. */
#include "parsers/lines/line_reader.h"

#include "parsers/lines/ranks.h"

enum {
    LONGEST_PASTE = 32, /* a paste often lacks its last line end; a longer log was cut */
    USUAL_STARTUP =
        1200, /* a longer one that outlasts the training may be a notebook's other cells */
    LONGEST_STARTUP = 3 * 3600, /* an older timestamp belongs to something else */
};

struct LineReader {
    LineLayout layout;
    Remarks *remarks;
    Timekeeper *keeper;
    Clock clock;
    Ranks ranks;
    uint64_t wording; /* of the line last judged for being validation */
    bool wording_evaluates;
    unsigned leading;   /* FIELD_BITs: a page's timers that stood before its first counter */
    bool rate_by_batch; /* a throughput was turned into steps by the stated batch size */
    int work_size;      /* the batch size or length on the last line; -1 if the lines give none */
    uint32_t records;
    size_t last_length;
    Stamp launch;
    char *assumed;
};

LineReader *line_reader_new(LineLayout layout, Remarks *remarks, int steps_per_epoch) {
    LineReader *reader = g_new(LineReader, 1);
    *reader = (LineReader){.layout = layout,
                           .remarks = remarks,
                           .keeper = timekeeper_new(layout.format, steps_per_epoch),
                           .ranks = ranks_new()};
    return reader;
}

void line_reader_free(LineReader *reader) {
    if (reader) {
        timekeeper_free(reader->keeper);
        recipe_free(reader->layout.recipe);
        g_array_unref(reader->ranks.paces);
        g_free(reader->assumed);
        g_free(reader);
    }
}

/* "Where it counts samples, a step is one batch": possible once the log has named the batch size.
 */
static void count_in_batches(LineReader *reader, Reading *reading) {
    int batch_size = facts_integer(reader->remarks->facts, "samples_per_step");
    if (batch_size <= 0)
        batch_size = facts_integer(reader->remarks->facts, "batch_size");
    if (batch_size <= 0 && reader->layout.recipe)
        batch_size = reader->layout.recipe->likely_batch;
    const char *unit = reader->layout.format->throughput_unit;
    bool of_samples = !unit || g_str_equal(unit, "samples/s") || g_str_equal(unit, "images/s");
    bool counts_samples = reading_has(reading, FIELD_SAMPLES);
    if (reading_has(reading, FIELD_SAMPLE_RATE) && of_samples &&
        (batch_size > 0 || counts_samples) &&
        !(reading->present & (FIELDS_OF_TIME | FIELD_BIT(FIELD_CLOCK)) &
          ~FIELD_BIT(FIELD_SAMPLE_RATE))) {
        reading_put(reading, FIELD_RATE, reading->number[FIELD_SAMPLE_RATE],
                    1.0 / MAX(batch_size, 1));
        reader->rate_by_batch = !counts_samples;
    }
    if (!counts_samples)
        return;
    double per_step = MAX(batch_size, 1);
    reading_set(reading, FIELD_STEP,
                (Number){floor(reading_get(reading, FIELD_SAMPLES) / per_step), 1});
    if (reading_has(reading, FIELD_TOTAL))
        reading->number[FIELD_TOTAL].value = ceil(reading_get(reading, FIELD_TOTAL) / per_step);
    if (batch_size > 0)
        reading->present &= ~FIELD_BIT(FIELD_SAMPLES);
}

bool opens_other_work(Lexicon lexicon, Span opening) {
    return lexicon_finds(lexicon, WORD_EVALUATION, opening) ||
           (lexicon_finds(lexicon, WORD_CHORE, opening) &&
            !lexicon_finds(lexicon, WORD_TRAINING, opening));
}

static bool is_evaluation(LineReader *reader, Span opening) {
    uint64_t wording = span_letters_hash(opening);
    if (wording != reader->wording) {
        reader->wording = wording;
        reader->wording_evaluates =
            !reader->layout.wording_misleads && opens_other_work(reader->remarks->lexicon, opening);
    }
    return reader->wording_evaluates;
}

static LineRole role_on_page(LineReader *reader, const Reading *reading) {
    const Format *format = reader->layout.format;
    if (!format->pairs_lines)
        return LINE_WHOLE;
    bool counts = reading->present & (FIELD_BIT(FIELD_STEP) | FIELD_BIT(FIELD_SAMPLES) |
                                      (format->unit == UNIT_EPOCH ? FIELD_BIT(FIELD_EPOCH) : 0));
    if (reader->records == 0)
        reader->leading = counts ? 0 : reading->present & FIELDS_OF_TIME;
    return counts ? LINE_COUNTS : reader->leading ? LINE_LEADS : LINE_FOLLOWS;
}

static void keep(LineReader *reader, Reading *reading, LineRole role) {
    const Remarks *remarks = reader->remarks;
    bool counts = role == LINE_WHOLE || role == LINE_COUNTS;
    reading->restarts = remarks->restarts;
    reading->repeated_after = 0;
    reading->epoch_is_hearsay =
        counts && !reading_has(reading, FIELD_EPOCH) && remarks->epoch != NO_EPOCH;
    if (reading->epoch_is_hearsay)
        reading_set(reading, FIELD_EPOCH, (Number){remarks->epoch, 1});
    if (reading->present & (FIELD_BIT(FIELD_SAMPLES) | FIELD_BIT(FIELD_SAMPLE_RATE)))
        count_in_batches(reader, reading);
    if (!reader->leading || !counts) {
        timekeeper_add(reader->keeper, reading, role);
        return;
    }
    Reading timers = *reading; /* they were printed for the next step, onto this one's line */
    timers.present &= reader->leading;
    reading->present &= ~reader->leading;
    timekeeper_add(reader->keeper, reading, role);
    timekeeper_add(reader->keeper, &timers, LINE_LEADS);
}

/* The file ends inside the line, so that its last number may have lost digits. */
static bool is_cut(const LineReader *reader, const Record *record, bool open_ended) {
    return record->cut_short && record->index > LONGEST_PASTE && open_ended &&
           (!reader->layout.recipe || record->text.length < reader->last_length);
}

bool line_reader_take(LineReader *reader, const Record *record) {
    Remarks *remarks = reader->remarks;
    const Recipe *recipe = reader->layout.recipe;
    Reading reading;
    Stamp stamp = {.kind = CLOCK_NONE};
    Match match = {.open_ended = is_digit(span_end(record->text)[-1])};
    LineRole role = LINE_WHOLE;
    if (!(recipe ? recipe_read(recipe, remarks->lexicon, record->text, &reading, &stamp, &role)
                 : format_match(reader->layout.format, remarks->lexicon.matcher, record->text,
                                &reading, &match)) ||
        is_cut(reader, record, match.open_ended))
        return false;
    if (!recipe && is_evaluation(reader, span_between(record->text.start, match.counter_end))) {
        remarks_mark(remarks, g_intern_static_string("evaluation"), record);
        return true;
    }
    role = recipe ? role : role_on_page(reader, &reading);
    if (reader->records++ == 0) {
        reader->launch = remarks->launch;
        remarks_note_facts(remarks, record);
    }
    if (reader->layout.by_rank &&
        !ranks_follow(&reader->ranks, remarks->lexicon, record->text, &reading))
        return true;
    if (!reading_has(&reading, FIELD_CLOCK) &&
        (stamp.kind ||
         (reader->layout.stamped && lexicon_stamp(remarks->lexicon, record->text, &stamp))))
        reading_set(&reading, FIELD_CLOCK,
                    (Number){clock_read(&reader->clock, &stamp), stamp.quantum});
    if (role == LINE_WHOLE || role == LINE_COUNTS)
        remarks_note_work_size(remarks, &reader->work_size, record->text, record);
    reading.record = record->index;
    reader->last_length = record->text.length;
    bool tells_more =
        recipe ? role != LINE_COUNTS : role != LINE_WHOLE && !(reading.present & FIELDS_OF_TIME);
    keep(reader, &reading, role);
    if (!recipe || !tells_more)
        remarks->last_step_record = record->index;
    if (tells_more)
        remarks_hear(remarks, record);
    return true;
}

size_t line_reader_size(const LineReader *reader) {
    return timekeeper_size(reader->keeper);
}

static double startup_seconds(const LineReader *reader, const Timeline *timeline) {
    if (timeline->steps->len == 0 || reader->launch.kind == CLOCK_NONE ||
        reader->launch.kind != reader->clock.last.kind)
        return 0;
    const Interval *first = &g_array_index(timeline->steps, Interval, 0);
    double untimed_steps = CLAMP((double)first->epoch_step - first->steps, 0, first->steps);
    double startup = clock_since(reader->launch.time_of_day, first->clock) -
                     first->seconds * (1 + untimed_steps / first->steps);
    bool fits = startup > 0 && startup < LONGEST_STARTUP &&
                (startup < USUAL_STARTUP || startup < intervals_total_seconds(timeline->steps));
    return fits ? startup : 0;
}

static char *describe_inference(const Recipe *recipe, const Timeline *timeline) {
    return g_strconcat(recipe->format->title,
                       recipe->ambiguous && timeline->totals_unsure
                           ? "; nothing in the log confirms which steps that time covers"
                           : "",
                       NULL);
}

Leg line_reader_finish(LineReader *reader) {
    const Recipe *recipe = reader->layout.recipe;
    Timeline *timeline = timekeeper_finish(reader->keeper);
    ranks_finish(&reader->ranks, timeline->ranks);
    if (timeline->clock_kind != CLOCK_NONE && reader->clock.kind != CLOCK_NONE)
        timeline->clock_kind = reader->clock.kind;
    timeline->startup_seconds = startup_seconds(reader, timeline);
    if (recipe) {
        timeline->trust =
            recipe->confirmed && !reader->rate_by_batch ? TRUST_CONFIRMED : TRUST_GUESSED;
        timeline->totals_unsure = recipe->ambiguous && timeline->basis != BASIS_TIMESTAMPS;
        timeline->epoch_length =
            timeline->epoch_length > 0 ? timeline->epoch_length : recipe->epoch_length;
        timeline->epoch_total = recipe->epoch_total;
        reader->assumed = describe_inference(recipe, timeline);
    }
    return (Leg){timeline, reader->layout.format, reader->assumed, reader->records};
}
