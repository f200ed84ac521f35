/* Gathers a step's lines, places the step by the counter, and hands it to the stopwatch. */
#include "parsers/timing/timekeeper.h"

#include "parsers/base/limits.h"
#include "parsers/model/values.h"
#include "parsers/timing/stopwatch.h"

enum {
    READINGS_TO_PLAN = 8192,
    LEAST_EPOCHS = 2,
    LATE_REPEAT = 30, /* seconds; ranks print closer together */
    RARE_PART = 3     /* if more lines than one in so many repeat, that is the log's habit */
};

static const double EPOCH_A_LINE = 0.7; /* lines that open an epoch this often count epochs */

struct Timekeeper {
    const Format *format;
    Timeline *timeline;
    Reading held,
        leading;  /* a step that waits for its later lines; lines that wait for their step */
    GArray *head; /* of Reading, until the plan is made; then NULL */
    Unit unit;
    Counter counter;
    Position carried; /* the progress of lines that had no time, which the next with one covers */
    bool repeats_restart; /* a count that comes again, much later, is a job that began anew */
    unsigned restarts;    /* that only such repeats have shown */
    bool by_whole_epochs;
    int32_t last_epoch;
    bool timed; /* the plan found something to time by */
    LinePlan plan;
    Stopwatch watch;
    uint32_t owed_flags; /* of readings that gave no interval */
};

Timekeeper *timekeeper_new(const Format *format, int steps_per_epoch) {
    Timekeeper *keeper = g_new0(Timekeeper, 1);
    keeper->format = format;
    keeper->timeline = timeline_new();
    keeper->head = g_array_new(FALSE, FALSE, sizeof(Reading));
    keeper->counter.given_length = steps_per_epoch;
    keeper->watch =
        (Stopwatch){.plan = &keeper->plan, .window = format->window, .timeline = keeper->timeline};
    return keeper;
}

void timekeeper_free(Timekeeper *keeper) {
    g_clear_pointer(&keeper->head, g_array_unref);
    timeline_free(keeper->timeline);
    g_free(keeper);
}

static Count count_of(const Reading *reading, Unit unit) {
    double epoch = floor(reading_get(reading, FIELD_EPOCH));
    if (unit == UNIT_EPOCH)
        return (Count){reading_has(reading, FIELD_STEP) ? reading_get(reading, FIELD_STEP) : epoch,
                       1,
                       NAN,
                       NAN,
                       false,
                       reading->restarts};
    return (Count){floor(reading_get(reading, FIELD_STEP)),
                   reading_has(reading, FIELD_STEP) ? reading->number[FIELD_STEP].quantum : 1,
                   reading_get(reading, FIELD_TOTAL),
                   epoch,
                   reading->epoch_is_hearsay,
                   reading->restarts};
}

/* False for a line that repeats a step or has no time; its progress goes to the next. */
static bool place(Timekeeper *keeper, const Reading *reading, Position *position) {
    if (!counter_follow(&keeper->counter, count_of(reading, keeper->unit), position))
        return false;
    if (!(position->flags & STARTS_ATTEMPT)) {
        position->advance += keeper->carried.advance;
        position->unseen += keeper->carried.unseen;
        position->flags |= keeper->carried.flags;
    }
    bool timed = reading->present & (FIELDS_OF_TIME | FIELD_BIT(FIELD_CLOCK));
    keeper->carried = timed ? (Position){0} : *position;
    return timed;
}

static void count_whole_epochs(Timekeeper *keeper, Position *position) {
    bool first = position->flags & STARTS_ATTEMPT;
    int32_t epoch = position->epoch;
    *position = (Position){.step = epoch,
                           .epoch = NO_EPOCH,
                           .epoch_step = epoch,
                           .advance = first ? 1 : MAX(epoch - keeper->last_epoch, 1),
                           .done = MAX(epoch, 1),
                           .remaining = NAN,
                           .flags = first ? position->flags : 0};
    keeper->last_epoch = epoch;
}

static void time_reading(Timekeeper *keeper, const Reading *reading, Position position) {
    GArray *steps = keeper->timeline->steps;
    guint before = steps->len;
    stopwatch_add(&keeper->watch, reading, position);
    if (steps->len > before) {
        g_array_index(steps, Interval, before).flags |= keeper->owed_flags;
        keeper->owed_flags = 0;
    } else {
        keeper->owed_flags |= position.flags & STARTS_ATTEMPT;
    }
}

static Unit choose_unit(const Format *format, const Reading *all, guint count) {
    guint counted = 0;
    guint samples = 0;
    guint new_epochs = 0;
    for (guint i = 0; i < count; i++) {
        counted += reading_has(&all[i], FIELD_STEP);
        samples += reading_has(&all[i], FIELD_SAMPLES);
        new_epochs +=
            i > 0 && reading_get(&all[i], FIELD_EPOCH) > reading_get(&all[i - 1], FIELD_EPOCH);
    }
    if (!format->unit_is_sure && counted * 2 <= count && count > 1 &&
        new_epochs > EPOCH_A_LINE * (count - 1))
        return UNIT_EPOCH;
    return samples * 2 > count ? UNIT_SAMPLE : format->unit;
}

static void study_counter(Timekeeper *keeper, const Reading *all, guint count) {
    g_autofree Count *counts = g_new(Count, count + 1);
    keeper->unit = choose_unit(keeper->format, all, count);
    for (guint i = 0; i < count; i++)
        counts[i] = count_of(&all[i], keeper->unit);
    keeper->counter.plan = counter_study(counts, count, keeper->unit != UNIT_EPOCH);
}

/* Where only whole epochs are timed, steps that a counter merely hints at should not be claimed. */
static bool times_whole_epochs(const Timekeeper *keeper, const Reading *timed,
                               const Position *positions, guint count, guint lines) {
    const unsigned whole =
        FIELD_BIT(FIELD_INTERVAL) | FIELD_BIT(FIELD_ELAPSED) | FIELD_BIT(FIELD_CLOCK);
    guint opening = 0;
    guint placed = 0; /* at a known step that is not the one at which the line before stood */
    for (guint i = 0; i < count; i++) {
        const Position *at = &positions[i];
        opening += at->flags & STARTS_EPOCH && at->epoch != NO_EPOCH &&
                   !(timed[i].present & FIELDS_OF_TIME & ~whole);
        placed += i > 0 && !isnan(at->remaining) && at->epoch_step != at[-1].epoch_step;
    }
    return count >= LEAST_EPOCHS && opening + 1 >= count && placed * 2 < count &&
           (count * 2 <= lines || keeper->counter.plan.resets);
}

static void note_parts(Timeline *timeline, const Reading *all, guint count) {
    for (StepPart part = 0; part < STEP_PARTS; part++) {
        g_autoptr(GArray) seconds = values_new();
        for (guint i = 0; i < count; i++)
            values_add(seconds, reading_get(&all[i], FIELD_FIRST_PART + part));
        timeline->part_seconds[part] = seconds->len * 2 > count ? quantile_of(seconds, 0.5) : 0;
    }
}

static void reverse(Reading *all, guint count) {
    for (guint i = 0; i < count / 2; i++) {
        Reading other = all[count - 1 - i];
        all[count - 1 - i] = all[i];
        all[i] = other;
    }
}

static bool late_repeats_are_rare(const Reading *all, guint count) {
    guint repeats = 0;
    for (guint i = 0; i < count; i++)
        repeats += all[i].repeated_after > LATE_REPEAT;
    return repeats * RARE_PART < count;
}

static void heed_repeat(Timekeeper *keeper, Reading *reading) {
    if (keeper->repeats_restart && reading->repeated_after > LATE_REPEAT) {
        reading->number[FIELD_CLOCK].value += reading->repeated_after;
        keeper->restarts++;
    }
    reading->restarts += keeper->restarts;
}

static void make_plan(Timekeeper *keeper) {
    g_autoptr(GArray) head = g_steal_pointer(&keeper->head);
    Reading *all = (Reading *)head->data;
    if (keeper->format->newest_first)
        reverse(all, head->len);
    keeper->repeats_restart = late_repeats_are_rare(all, head->len);
    for (guint i = 0; i < head->len; i++)
        heed_repeat(keeper, &all[i]);
    study_counter(keeper, all, head->len);
    g_autofree Position *positions = g_new(Position, head->len + 1);
    guint count = 0;
    for (guint i = 0; i < head->len; i++) {
        if (place(keeper, &all[i], &positions[count]))
            all[count++] = all[i];
    }
    keeper->by_whole_epochs = times_whole_epochs(keeper, all, positions, count, head->len);
    for (guint i = 0; keeper->by_whole_epochs && i < count; i++)
        count_whole_epochs(keeper, &positions[i]);
    Progression progression = {positions, count,
                               keeper->by_whole_epochs ? UNIT_EPOCH : keeper->unit};
    keeper->timed = line_plan_make(&keeper->plan, &progression, all);
    keeper->timeline->unit = progression.unit;
    note_parts(keeper->timeline, all, count);
    for (guint i = 0; keeper->timed && i < count; i++)
        time_reading(keeper, &all[i], positions[i]);
}

static void accept(Timekeeper *keeper, Reading *reading) {
    Position position;
    if (keeper->head) {
        g_array_append_vals(keeper->head, reading, 1);
        if (keeper->head->len ==
            (keeper->format->newest_first ? LIMIT_REVERSED_ROWS : READINGS_TO_PLAN))
            make_plan(keeper);
        return;
    }
    heed_repeat(keeper, reading);
    if (keeper->timed && !keeper->format->newest_first && place(keeper, reading, &position)) {
        if (keeper->by_whole_epochs)
            count_whole_epochs(keeper, &position);
        line_plan_apply(&keeper->plan, reading, &position);
        time_reading(keeper, reading, position);
    }
}

static void fill_in(Reading *reading, const Reading *more) {
    unsigned missing = more->present & ~reading->present;
    for (Field field = 0; missing >> field; field++) {
        if (missing & FIELD_BIT(field))
            reading_set(reading, field, more->number[field]);
    }
}

static bool counts_alike(const Reading *a, const Reading *b, Unit unit) {
    Field counter = unit == UNIT_EPOCH ? FIELD_EPOCH : FIELD_STEP;
    return reading_get(a, counter) == reading_get(b, counter) && a->number[counter].quantum <= 1 &&
           !(reading_get(a, FIELD_EPOCH) < reading_get(b, FIELD_EPOCH)) &&
           a->restarts == b->restarts;
}

static void release(Timekeeper *keeper) {
    if (keeper->held.present)
        accept(keeper, &keeper->held);
    keeper->held.present = 0;
}

void timekeeper_add(Timekeeper *keeper, Reading *reading, LineRole role) {
    Reading *held = &keeper->held;
    if (role == LINE_WHOLE) {
        release(keeper);
        accept(keeper, reading);
    } else if (role == LINE_LEADS) {
        fill_in(reading, &keeper->leading); /* of several, the nearest counts */
        keeper->leading = *reading;
    } else if (held->present &&
               (role == LINE_FOLLOWS || counts_alike(held, reading, keeper->format->unit))) {
        if (!(held->present & (FIELDS_OF_TIME | FIELD_BIT(FIELD_CLOCK))))
            held->record = reading->record; /* it is the line worth quoting */
        if (role == LINE_COUNTS)
            held->repeated_after =
                (float)(reading_get(reading, FIELD_CLOCK) - reading_get(held, FIELD_CLOCK));
        fill_in(held, reading);
    } else if (role == LINE_COUNTS) {
        release(keeper);
        *held = *reading;
        fill_in(held, &keeper->leading);
        keeper->leading.present = 0;
    }
}

size_t timekeeper_size(const Timekeeper *keeper) {
    return keeper->timeline->steps->len;
}

Timeline *timekeeper_finish(Timekeeper *keeper) {
    release(keeper);
    if (keeper->head)
        make_plan(keeper);
    Timeline *timeline = g_steal_pointer(&keeper->timeline);
    timeline->basis = line_plan_basis(&keeper->plan);
    timeline->clock_kind = keeper->plan.has_clock ? CLOCK_DATED : CLOCK_NONE;
    timeline->trust = keeper->plan.confirmed ? TRUST_CONFIRMED : TRUST_DESCRIBED;
    timeline->totals_unsure = keeper->plan.ambiguous;
    timeline->epoch_length = keeper->unit == UNIT_STEP || !keeper->by_whole_epochs
                                 ? keeper->counter.plan.epoch_length
                                 : 0;
    if (timeline->basis == BASIS_THROUGHPUT)
        timeline->throughput_unit = g_intern_string(
            keeper->format->throughput_unit ? keeper->format->throughput_unit : "samples/s");
    return timeline;
}
