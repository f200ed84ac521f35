/* One way of measuring for each kind of timer, and the choice between it and the timestamps. */
#include "parsers/timing/stopwatch.h"

#include "parsers/base/limits.h"
#include "parsers/text/clock.h"

enum {
    LONGEST_GAP = 7 * SECONDS_PER_DAY, /* a longer one is a job resumed, or a clock that was set */
    LONGEST_START = 3600, /* seconds; and so many laps, for a clock to have begun before the job */
    SLOWEST_START = 100,
    LONGEST_BREAK = 3600, /* seconds, from one epoch to the next */
    LONGEST_TURN = 2,     /* the same, in epochs' time */
    LONGEST_LEAP = 2      /* epochs, where each has a line: further, and a checkpoint was loaded */
};

/* Some steps and the time that they took. `seconds` is NAN if the reading does not tell. */
typedef struct {
    double steps, seconds, resolution, data_seconds;
    bool difference; /* of two rounded figures, so that neighbours may be merged */
    uint32_t flags;  /* OWN_CLOCK if timed from the epoch's start; STEPS_UNSURE */
} Lap;

static double value_before(const Stopwatch *watch, Field field) {
    return reading_get(&watch->previous, field);
}

static Progress *latest(Stopwatch *watch, unsigned back) {
    return &watch->history[(watch->history_count - 1 - back) % WINDOW_HISTORY];
}

static void remember(Stopwatch *watch, Progress progress) {
    watch->history[watch->history_count++ % WINDOW_HISTORY] = progress;
}

/* The progress at `done` steps, between the remembered points. NAN if it is forgotten. */
static Progress progress_at(Stopwatch *watch, double done) {
    for (unsigned back = 1; done > 0 && back < MIN(watch->history_count, (unsigned)WINDOW_HISTORY);
         back++) {
        const Progress *early = latest(watch, back);
        const Progress *late = latest(watch, back - 1);
        if (early->done <= done) {
            double share = (done - early->done) / (late->done - early->done);
            return (Progress){done, early->seconds + share * (late->seconds - early->seconds),
                              early->data_seconds +
                                  share * (late->data_seconds - early->data_seconds)};
        }
    }
    return done <= 0 ? (Progress){0, 0, 0} : (Progress){done, NAN, NAN};
}

/* A window longer than the gap between lines overlaps the last, so its old part is taken off. */
static Lap by_sliding_window(Stopwatch *watch, const Reading *reading, Position position) {
    double size = fmin(watch->window, position.done);
    double pace = reading_get(reading, FIELD_WINDOW);
    double data = reading_get(reading, FIELD_DATA);
    double quantum = watch->plan->quantum[FIELD_WINDOW];
    Progress before = *latest(watch, 0);
    double steps = position.done - before.done;
    Progress start = progress_at(watch, position.done - size);
    Progress now = {position.done, start.seconds + size * pace, start.data_seconds + size * data};
    bool overlaps =
        steps > 0 && steps < size &&
        now.seconds - before.seconds > (fmod(watch->window, steps) == 0 ? 0 : steps * pace / 4);
    if (!overlaps)
        now = (Progress){position.done, before.seconds + steps * pace,
                         before.data_seconds + steps * data};
    remember(watch, now);
    if (overlaps)
        return (Lap){steps,          now.seconds - before.seconds,
                     size * quantum, now.data_seconds - before.data_seconds,
                     false,          0};
    steps = CLAMP(steps, 1, size);
    return (Lap){steps,        steps * pace, steps * quantum,
                 steps * data, false,        before.done == 0 ? OWN_CLOCK : 0};
}

static Lap by_running_mean(Stopwatch *watch, const Reading *reading, Position position) {
    Progress before = *latest(watch, 0);
    Progress now = {position.done, position.done * reading_get(reading, FIELD_MEAN),
                    position.done * reading_get(reading, FIELD_DATA_MEAN)};
    if (isnan(now.seconds) || now.done <= before.done)
        return (Lap){.seconds = NAN, .data_seconds = NAN};
    remember(watch, now);
    bool deep_in_epoch = before.done == 0 && position.done > 2 * watch->plan->stride &&
                         reading_has(reading, FIELD_LAST);
    return (Lap){now.done - before.done,
                 deep_in_epoch ? NAN : now.seconds - before.seconds,
                 position.done * watch->plan->quantum[FIELD_MEAN],
                 now.data_seconds - before.data_seconds,
                 true,
                 before.done == 0 ? OWN_CLOCK : 0};
}

/* The interval before this one; one of no steps if there is none. */
static Interval last_interval(const Stopwatch *watch) {
    const GArray *intervals = watch->timeline->steps;
    return intervals->len > 0 ? g_array_index(intervals, Interval, intervals->len - 1)
                              : (Interval){0};
}

static double last_pace(const Stopwatch *watch) {
    Interval last = last_interval(watch);
    return last.steps > 0 ? last.seconds / (float)last.steps : 0;
}

/* Between two readings of a clock. Steps that the counter may have missed blur it. */
static Lap between_lines(const Stopwatch *watch, Position position, double seconds,
                         double quantum) {
    return (Lap){.steps = position.advance,
                 .seconds = seconds,
                 .resolution = quantum + position.unseen * last_pace(watch),
                 .data_seconds = NAN,
                 .difference = position.unseen == 0,
                 .flags = position.unseen > 0 ? STEPS_UNSURE : 0};
}

static Lap by_elapsed(const Stopwatch *watch, const Reading *reading, Position position,
                      double steps_in_epoch) {
    double elapsed = reading_get(reading, FIELD_ELAPSED);
    double own = reading->number[FIELD_ELAPSED].quantum; /* it grows from "59m" to "1.1h" */
    double quantum = fmax(watch->plan->quantum[FIELD_ELAPSED], own);
    bool restarted =
        position.flags & STARTS_ATTEMPT || elapsed < value_before(watch, FIELD_ELAPSED);
    if (!restarted)
        return between_lines(watch, position, elapsed - value_before(watch, FIELD_ELAPSED),
                             quantum);
    /* Where the clock starts is known only when the steps start there too. */
    bool ran_before = elapsed > LONGEST_START && elapsed > SLOWEST_START * watch->plan->usual_lap;
    return (Lap){steps_in_epoch, position.flags & STARTS_EPOCH && !ran_before ? elapsed : NAN,
                 quantum,        NAN,
                 true,           OWN_CLOCK};
}

/* A running mean of the data time covers the steps between the lines, and the last figure does not.
 */
static Lap with_mean_data(Stopwatch *watch, const Reading *reading, Position position, Lap lap) {
    if (watch->plan->stride == 1)
        return lap;
    Lap by_mean = by_running_mean(watch, reading, position);
    if (by_mean.steps <= lap.steps)
        lap.data_seconds = by_mean.data_seconds;
    return lap;
}

/* Such a timer's resolution changes with its size. */
static bool is_derived(const LinePlan *plan, const Reading *reading) {
    return reading_has(reading, plan->timer) &&
           (reading_has(reading, FIELD_RATE) || plan->stand_in != BASIS_COUNT);
}

static Lap by_timer(Stopwatch *watch, const Reading *reading, Position position) {
    Field timer = watch->plan->timer;
    bool first = position.flags & STARTS_EPOCH;
    double steps =
        fmin(first ? fmin(position.done, position.advance) : position.advance, watch->plan->stride);
    double value = timer == NO_FIELD ? NAN : reading_get(reading, timer);
    double quantum =
        timer == NO_FIELD
            ? 0
            : fmax(watch->plan->quantum[timer],
                   is_derived(watch->plan, reading) ? reading->number[timer].quantum : 0);
    double data = reading_get(reading, FIELD_DATA);
    switch (isnan(value) ? NO_FIELD : timer) {
    case FIELD_MEAN:
        return by_running_mean(watch, reading, position);
    case FIELD_ELAPSED:
        return with_mean_data(watch, reading, position,
                              by_elapsed(watch, reading, position, steps));
    case FIELD_INTERVAL:
        return (Lap){steps, value, quantum, data * steps, false, 0};
    case FIELD_WINDOW:
        return watch->window ? by_sliding_window(watch, reading, position)
                             : (Lap){steps, steps * value, steps * quantum, steps * data, false, 0};
    default:
        return (Lap){1, value, quantum, data, false, 0};
    }
}

/* A Sunday in the spring of either hemisphere, on which some country moves its clocks. */
static bool may_change_clocks(double clock) {
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc((gint64)clock);
    if (!date || g_date_time_get_day_of_week(date) != G_DATE_SUNDAY)
        return false;
    int month = g_date_time_get_month(date);
    int day = g_date_time_get_day_of_month(date);
    return (month == G_DATE_MARCH && day >= 8) || (month == G_DATE_SEPTEMBER && day >= 24) ||
           (month == G_DATE_OCTOBER && day <= 7);
}

/* Clocks go forward an hour in the small hours. */
static bool is_daylight_saving(double clock, double gap, double expected) {
    double hour = fmod(clock, SECONDS_PER_DAY) / 3600;
    return hour >= 2 && hour < 4.2 && expected < 300 &&
           fabs(gap - expected - 3600) < fmax(expected / 2, 2) && may_change_clocks(clock);
}

/* Only its counter says that an epoch has turned, and that falls too when the job is run again. */
static bool may_be_another_run(const Stopwatch *watch, const Reading *reading, Position position,
                               double gap) {
    double epoch = last_interval(watch).epoch_step * last_pace(watch);
    return position.flags & STARTS_EPOCH && !reading_has(reading, FIELD_EPOCH) && epoch > 0 &&
           gap > fmax(LONGEST_BREAK, LONGEST_TURN * epoch);
}

static Lap by_timestamps(const Stopwatch *watch, const Reading *reading, Position position) {
    double gap = reading_get(reading, FIELD_CLOCK) - value_before(watch, FIELD_CLOCK);
    bool resumes = watch->timeline->unit == UNIT_EPOCH && watch->plan->stride == 1 &&
                   position.advance > LONGEST_LEAP;
    if (position.flags & STARTS_ATTEMPT || resumes || !(gap >= 0 && gap < LONGEST_GAP) ||
        may_be_another_run(watch, reading, position, gap))
        return (Lap){.seconds = NAN, .data_seconds = NAN};
    double pace = last_pace(watch);
    /* Lines on the two sides of a hole may be two jobs', whose pace the gap is then far from. */
    if (position.advance > HOLE * fmax(watch->plan->stride, last_interval(watch).steps) &&
        !position.flags && gap > 2 * pace * position.advance && pace > 0)
        return (Lap){.seconds = NAN, .data_seconds = NAN};
    if (gap > 3000 &&
        is_daylight_saving(reading_get(reading, FIELD_CLOCK), gap, pace * position.advance))
        gap -= 3600;
    return between_lines(watch, position, gap, watch->plan->quantum[FIELD_CLOCK]);
}

/* The timer's data time, over all the steps that the timestamps cover. */
static double stretch_data(const Lap *own, const Lap *stamped, const Reading *reading,
                           Position position) {
    bool sampled = isnan(own->data_seconds);
    double seconds = sampled ? reading_get(reading, FIELD_DATA) : own->data_seconds;
    if (position.flags & STARTS_EPOCH)
        return seconds;
    double stretched = seconds * stamped->steps / (sampled ? 1 : own->steps);
    /* One slow step says what share is data time, not that all the others were as slow. */
    return own->steps == 1 && own->seconds * stamped->steps > stamped->seconds
               ? fmin(stretched, stamped->seconds * seconds / own->seconds)
               : stretched;
}

/* However coarse, timestamps show a pause that the timer slept through, or that overlapping
 * windows count twice. */
static bool stamps_overrule(const LinePlan *plan, const Lap *own, const Lap *stamped) {
    double expected = own->seconds * stamped->steps / own->steps;
    double slack = 1.5 * stamped->resolution;
    return stamped->seconds > 1.25 * expected + slack ||
           (plan->timer == FIELD_WINDOW && own->seconds > 1.25 * stamped->seconds + slack);
}

static void append(Stopwatch *watch, const Lap *lap, Interval interval) {
    interval.steps = (int32_t)lap->steps;
    interval.seconds = (float)lap->seconds;
    interval.resolution = (float)lap->resolution;
    interval.data_seconds = (float)lap->data_seconds;
    interval.flags |= lap->flags;
    if (lap->difference) {
        intervals_add_difference(watch->timeline->steps, &interval);
    } else {
        g_array_append_val(watch->timeline->steps, interval);
    }
}

void stopwatch_add(Stopwatch *watch, const Reading *reading, Position position) {
    const LinePlan *plan = watch->plan;
    if (position.flags & (STARTS_EPOCH | STARTS_ATTEMPT)) {
        watch->history_count = 0;
        remember(watch, (Progress){0, 0, 0});
    }
    Lap own = by_timer(watch, reading, position);
    Lap stamped = plan->has_clock ? by_timestamps(watch, reading, position) : (Lap){.seconds = NAN};
    Interval interval = {.clock = plan->has_clock ? reading_get(reading, FIELD_CLOCK) : NAN,
                         .step = position.step,
                         .epoch = position.epoch,
                         .epoch_step = position.epoch_step,
                         .record = reading->record,
                         .timer = NAN,
                         .flags = position.flags};
    const Lap *chosen = &own;
    if (!isnan(stamped.seconds) && (plan->clock_leads || stamps_overrule(plan, &own, &stamped))) {
        stamped.data_seconds = stretch_data(&own, &stamped, reading, position);
        /* A running mean is the steadier check, and needs no guess about where it began. */
        bool times_one_batch =
            watch->timeline->unit == UNIT_EPOCH && reading_has(reading, FIELD_MEAN);
        if (plan->clock_leads && !times_one_batch)
            interval.timer = (float)(plan->timer == FIELD_MEAN ? reading_get(reading, FIELD_MEAN)
                                                               : own.seconds / own.steps);
        stamped.difference &= plan->clock_leads;
        chosen = &stamped;
    } else if (plan->clock_leads && (!(position.flags & STARTS_EPOCH) ||
                                     (plan->timer == FIELD_LAST && position.done > 1))) {
        own.seconds = NAN; /* the timer would not be comparable with the timestamps after it */
    } else if (isnan(own.data_seconds)) {
        own.data_seconds = reading_get(reading, FIELD_DATA) * own.steps;
    }
    if (chosen->steps >= 1 && fabs(chosen->seconds) < LIMIT_SECONDS &&
        chosen->resolution < LIMIT_SECONDS)
        append(watch, chosen, interval);
    watch->previous = *reading;
}
