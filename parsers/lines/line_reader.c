/* Holds the first readings back to make a plan, then times each as it comes. */
#include "parsers/lines/line_reader.h"

#include "parsers/base/limits.h"
#include "parsers/model/facts.h"
#include "parsers/timing/stopwatch.h"

enum {
    READINGS_TO_PLAN = 8192,
    LONGEST_PASTE = 32,         /* a paste often lacks its last line end; a longer log was cut */
    LONGEST_STARTUP = 3 * 3600, /* an older timestamp belongs to something else */
};

typedef enum {
    TIMER_ORDER_UNKNOWN,
    TIMER_FOLLOWS,
    TIMER_PRECEDES
} TimerOrder;

struct LineReader {
    const LineLayout *layout;
    Remarks *remarks;
    int steps_per_epoch;
    Clock clock;
    int rank;         /* the one followed */
    uint64_t wording; /* of the line last judged for being validation */
    bool wording_evaluates;
    TimerOrder timer_order;
    Reading held;          /* half of a step, waiting for its other half */
    GArray *head;          /* of Reading, until the plan is made; then NULL */
    GArray *head_restarts; /* of unsigned, beside it */
    bool timed;            /* the plan found something to time by */
    LinePlan plan;
    LineCounter counter;
    LineTiming timing;
    uint32_t owed_flags; /* of readings that gave no interval */
    Stamp launch;
};

LineReader *line_reader_new(const LineLayout *layout, Remarks *remarks, Timeline *timeline,
                            int steps_per_epoch) {
    LineReader *reader = g_new0(LineReader, 1);
    reader->layout = layout;
    reader->remarks = remarks;
    reader->steps_per_epoch = steps_per_epoch;
    reader->rank = -1;
    reader->head = g_array_new(FALSE, FALSE, sizeof(Reading));
    reader->head_restarts = g_array_new(FALSE, FALSE, sizeof(unsigned));
    reader->timing =
        (LineTiming){.plan = &reader->plan, .window = layout->format->window, .timeline = timeline};
    return reader;
}

void line_reader_free(LineReader *reader) {
    if (reader) {
        g_clear_pointer(&reader->head, g_array_unref);
        g_array_unref(reader->head_restarts);
        g_free(reader);
    }
}

static void time_reading(LineReader *reader, const Reading *reading, unsigned restarts) {
    Position position;
    if (!reader->timed || !line_counter_follow(&reader->counter, &reader->plan, reading, restarts,
                                               reader->steps_per_epoch, &position))
        return;
    GArray *steps = reader->timing.timeline->steps;
    guint before = steps->len;
    line_timing_add(&reader->timing, reading, position);
    if (steps->len > before) {
        g_array_index(steps, Interval, before).flags |= reader->owed_flags;
        reader->owed_flags = 0;
    } else {
        reader->owed_flags |= position.flags & STARTS_ATTEMPT;
    }
}

static void make_plan(LineReader *reader) {
    g_autoptr(GArray) head = g_steal_pointer(&reader->head);
    reader->timed = line_plan_make(&reader->plan, reader->layout->format, head);
    for (guint i = 0; i < head->len; i++)
        time_reading(reader, &g_array_index(head, Reading, i),
                     g_array_index(reader->head_restarts, unsigned, i));
}

/* "Where it counts samples, a step is one batch": possible once the log has named the batch size.
 */
static void count_in_batches(const LineReader *reader, Reading *reading) {
    int batch_size = facts_integer(reader->remarks->facts, "batch_size");
    if (reading_has(reading, FIELD_SAMPLE_RATE) && batch_size > 0 &&
        !(reading->present & FIELDS_OF_TIME & ~FIELD_BIT(FIELD_SAMPLE_RATE)) &&
        !reading_has(reading, FIELD_CLOCK)) {
        Number rate = reading->number[FIELD_SAMPLE_RATE];
        reading_set(reading, FIELD_RATE,
                    (Number){rate.value / batch_size, rate.quantum / batch_size});
    }
    if (!reading_has(reading, FIELD_SAMPLES))
        return;
    double per_step = MAX(batch_size, 1);
    reading_set(reading, FIELD_STEP,
                (Number){floor(reading_get(reading, FIELD_SAMPLES) / per_step), 1});
    if (reading_has(reading, FIELD_TOTAL))
        reading->number[FIELD_TOTAL].value = ceil(reading_get(reading, FIELD_TOTAL) / per_step);
    if (batch_size > 0)
        reading->present &= ~FIELD_BIT(FIELD_SAMPLES);
}

static void accept(LineReader *reader, Reading *reading) {
    if (!reading_has(reading, FIELD_EPOCH) && reader->remarks->epoch != NO_EPOCH)
        reading_set(reading, FIELD_EPOCH, (Number){reader->remarks->epoch, 1});
    if (reading->present & (FIELD_BIT(FIELD_SAMPLES) | FIELD_BIT(FIELD_SAMPLE_RATE)))
        count_in_batches(reader, reading);
    if (!reader->head) {
        line_plan_apply(&reader->plan, reading);
        time_reading(reader, reading, reader->remarks->restarts);
        return;
    }
    g_array_append_vals(reader->head, reading, 1);
    g_array_append_val(reader->head_restarts, reader->remarks->restarts);
    if (reader->head->len == READINGS_TO_PLAN)
        make_plan(reader);
}

static void copy_fields(Reading *to, const Reading *from, unsigned fields) {
    to->present &= ~fields;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (from->present & fields & FIELD_BIT(field))
            reading_set(to, field, from->number[field]);
    }
}

/* A timer belongs to the counter before it, unless a first timer stands before any counter. */
static void pair(LineReader *reader, Reading *reading) {
    bool counts = reading_has(reading, FIELD_STEP);
    bool times = reading->present & FIELDS_OF_TIME;
    if (reader->timer_order == TIMER_ORDER_UNKNOWN)
        reader->timer_order = counts ? TIMER_FOLLOWS : TIMER_PRECEDES;
    Reading whole = *reading;
    if (reader->timer_order == TIMER_PRECEDES) {
        copy_fields(&whole, &reader->held, FIELDS_OF_TIME);
        reader->held = *reading;
        if (counts)
            accept(reader, &whole);
        return;
    }
    if (counts && reader->held.present)
        accept(reader, &reader->held);
    if (!counts)
        copy_fields(&whole, &reader->held, ~(unsigned)FIELDS_OF_TIME);
    reader->held = whole;
    if (times) {
        reader->held.present = 0;
        accept(reader, &whole);
    }
}

static bool is_evaluation(LineReader *reader, Span opening) {
    uint64_t wording = span_letters_hash(opening);
    if (wording != reader->wording) {
        reader->wording = wording;
        reader->wording_evaluates =
            !reader->layout->wording_misleads &&
            lexicon_finds(reader->remarks->lexicon, WORD_EVALUATION, opening);
    }
    return reader->wording_evaluates;
}

static bool is_followed_rank(LineReader *reader, Span line, const Reading *reading) {
    int rank = lexicon_number(reader->remarks->lexicon, WORD_RANK, line);
    if (rank < 0 || rank >= LIMIT_RANKS)
        return true;
    GArray *ranks = reader->timing.timeline->ranks;
    while (ranks->len <= (guint)rank)
        g_array_append_vals(ranks, &(RankPace){.rank = (int)ranks->len}, 1);
    RankPace *pace = &g_array_index(ranks, RankPace, rank);
    const Field timers[] = {FIELD_LAST, FIELD_WINDOW, FIELD_TIME};
    for (size_t i = 0; i < G_N_ELEMENTS(timers); i++) {
        if (reading_has(reading, timers[i])) {
            bool warming_up = pace->count++ == 0;
            pace->seconds += warming_up ? 0 : reading_get(reading, timers[i]);
            pace->data_seconds += warming_up ? 0 : reading_get(reading, FIELD_DATA);
            break;
        }
    }
    if (reader->rank < 0)
        reader->rank = rank;
    return rank == reader->rank;
}

bool line_reader_take(LineReader *reader, const Record *record) {
    const Format *format = reader->layout->format;
    Reading reading;
    Match match;
    if (!format_match(format, reader->remarks->lexicon.matcher, record->text, &reading, &match))
        return false;
    if (record->cut_short && match.open_ended && record->index > LONGEST_PASTE)
        return false;
    if (is_evaluation(reader, span_between(record->text.start, match.counter_end))) {
        remarks_mark(reader->remarks, g_intern_static_string("evaluation"), record);
        return true;
    }
    if (reader->layout->by_rank && !is_followed_rank(reader, record->text, &reading))
        return true;
    Stamp stamp;
    if (reader->layout->stamped && !reading_has(&reading, FIELD_CLOCK) &&
        lexicon_stamp(reader->remarks->lexicon, record->text, &stamp)) {
        reading_set(&reading, FIELD_CLOCK,
                    (Number){clock_read(&reader->clock, &stamp), stamp.quantum});
    }
    if (reader->head && reader->head->len == 0) {
        reader->launch = reader->remarks->launch;
        remarks_note_facts(reader->remarks, record);
    }
    reading.record = reader->remarks->last_step_record = record->index;
    if (format->pairs_lines) {
        pair(reader, &reading);
        if (!(reading.present & FIELDS_OF_TIME))
            remarks_hear(reader->remarks, record);
    } else {
        accept(reader, &reading);
    }
    return true;
}

/* Totals become means, without each rank's first line. */
static void settle_ranks(GArray *ranks) {
    for (guint i = ranks->len; i-- > 0;) {
        RankPace *pace = &g_array_index(ranks, RankPace, i);
        if (--pace->count > 0) {
            pace->seconds /= pace->count;
            pace->data_seconds /= pace->count;
        } else {
            g_array_remove_index(ranks, i);
        }
    }
}

Field line_reader_finish(LineReader *reader) {
    Timeline *timeline = reader->timing.timeline;
    if (reader->timer_order == TIMER_FOLLOWS && reader->held.present)
        accept(reader, &reader->held);
    if (reader->head)
        make_plan(reader);
    settle_ranks(timeline->ranks);
    timeline->unit = reader->plan.unit;
    timeline->basis = line_timing_basis(&reader->plan);
    timeline->clock_kind = !reader->plan.has_clock ? CLOCK_NONE
                           : reader->clock.kind    ? reader->clock.kind
                                                   : CLOCK_DATED;
    if (timeline->steps->len > 0 && reader->launch.kind != CLOCK_NONE &&
        reader->launch.kind == reader->clock.last.kind) {
        const Interval *first = &g_array_index(timeline->steps, Interval, 0);
        double untimed_steps =
            CLAMP((double)first->epoch_step - first->steps, 0, reader->plan.stride);
        double startup = clock_since(reader->launch.time_of_day, first->clock) -
                         first->seconds * (1 + untimed_steps / first->steps);
        timeline->startup_seconds = startup > 0 && startup < LONGEST_STARTUP ? startup : 0;
    }
    return reader->plan.time_means;
}
