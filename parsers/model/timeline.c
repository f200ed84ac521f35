/* Builds and sums timelines. */
#include "parsers/model/timeline.h"

#include "parsers/base/limits.h"
#include "parsers/model/values.h"

#include <math.h>

enum {
    MOST_JOINED = 5 /* epochs, by a coarse clock; a longer interval spans lines left out */
};

/* A difference of this many ticks is right to within a fifth, and usually far better. */
static const float LEAST_TICKS = 5;

/* Of an epoch's steps: a paste with fewer only samples it, and a run with fewer stopped early. */
static const double WHOLE_EPOCH = 0.7;

static const double RESIZED =
    1.5; /* a factor: that attempt had other data, or another batch size */

Timeline *timeline_new(void) {
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->steps = g_array_new(FALSE, FALSE, sizeof(Interval));
    timeline->evaluations = g_array_new(FALSE, FALSE, sizeof(Interval));
    timeline->marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    timeline->ranks = g_array_new(FALSE, FALSE, sizeof(RankPace));
    return timeline;
}

void timeline_free(Timeline *timeline) {
    if (timeline) {
        g_array_unref(timeline->steps);
        g_array_unref(timeline->evaluations);
        g_array_unref(timeline->marks);
        g_array_unref(timeline->ranks);
        g_free(timeline);
    }
}

/* One that spans an epoch's end holds other work too, which would blur the steps joined to it. */
static bool too_coarse(const Interval *interval) {
    bool spans_epochs = (interval->flags & (STARTS_EPOCH | OWN_CLOCK)) == STARTS_EPOCH &&
                        interval->seconds > interval->resolution;
    return interval->seconds < LEAST_TICKS * interval->resolution && !spans_epochs &&
           !(interval->flags & STEPS_UNSURE);
}

/* Then joining them would blur a stall that even the coarse clock shows. */
static bool is_plainly_slower(const Interval *next, const Interval *last) {
    return last->seconds >= 2 * last->resolution &&
           (next->seconds - next->resolution) / (float)next->steps >
               2 * (last->seconds + last->resolution) / (float)last->steps;
}

void intervals_add_difference(GArray *intervals, const Interval *next) {
    Interval *last =
        intervals->len ? &g_array_index(intervals, Interval, intervals->len - 1) : NULL;
    bool adjacent = last && !(next->flags & (STARTS_ATTEMPT | STARTS_EPOCH)) &&
                    (int64_t)last->step + next->steps == next->step &&
                    last->steps < LIMIT_COUNTER - next->steps;
    if (!adjacent || !too_coarse(last) || is_plainly_slower(next, last)) {
        g_array_append_vals(intervals, next, 1);
        return;
    }
    Interval merged = *next;
    merged.steps += last->steps;
    merged.seconds += last->seconds;
    merged.data_seconds += last->data_seconds;
    merged.resolution = fmaxf(last->resolution, next->resolution);
    merged.timer =
        (last->timer * (float)last->steps + next->timer * (float)next->steps) / (float)merged.steps;
    merged.flags = last->flags;
    *last = merged;
}

void timeline_divide_into_epochs(Timeline *timeline, int steps_per_epoch) {
    Interval *intervals = (Interval *)timeline->steps->data;
    int first_step = timeline->steps->len && intervals[0].step == 0 ? 0 : 1;
    for (guint i = 0; i < timeline->steps->len; i++) {
        Interval *interval = &intervals[i];
        int done = MAX(interval->step - first_step, 0);
        interval->epoch = done / steps_per_epoch + 1;
        interval->epoch_step = done % steps_per_epoch + first_step;
        interval->flags &= ~(uint32_t)STARTS_EPOCH;
        if (i == 0 || interval->epoch != interval[-1].epoch)
            interval->flags |= STARTS_EPOCH;
    }
}

double intervals_total_seconds(const GArray *intervals) {
    double seconds = 0;
    for (guint i = 0; i < intervals->len; i++)
        seconds += g_array_index(intervals, Interval, i).seconds;
    return seconds;
}

/* Of one attempt. The mean, which is right even where lines fall only every few hundred steps. */
static double observed_epoch_length(Unit unit, const Interval *all, guint count) {
    Mean length = {0};
    for (guint i = 1, start = 0; i < count; i++) {
        if (all[i - 1].epoch == all[i].epoch)
            continue;
        int epochs = all[i].epoch - all[start].epoch;
        /* Uncounted lines do not show where in its epoch a paste begins; a longer next one does. */
        guint later = i + (guint)(RESIZED * i);
        bool is_outlasted = unit == UNIT_LINE && later < count && all[later].epoch == all[i].epoch;
        bool from_its_start = !(all[start].flags & STARTS_ATTEMPT) ||
                              (!is_outlasted && all[start].epoch_step <= 2 * all[start].steps);
        if (epochs > 0 && from_its_start) {
            double steps = ((double)all[i].step - all[i].epoch_step) -
                           ((double)all[start].step - all[start].epoch_step);
            mean_add(&length, steps / epochs, epochs);
        }
        start = i;
    }
    return mean_of(length);
}

/* Adds the seconds of each whole epoch of one attempt. */
static void add_epochs(GArray *epochs, const Interval *all, guint count, double length) {
    Mean pace = {0};
    for (guint i = 0; i < count; i++) {
        /* A sampled step stands for those since the line before, but an epoch's first does not. */
        bool opens = all[i].flags & STARTS_EPOCH && pace.weight == 0 && all[i].epoch_step <= 1;
        double since = i == 0 || opens ? 0 : (double)all[i].step - all[i - 1].step;
        mean_add(&pace, (double)all[i].seconds / all[i].steps,
                 fmax(all[i].steps, fmin(since, length)));
        if (i + 1 == count || all[i].epoch != all[i + 1].epoch) {
            if (pace.weight >= (i + 1 < count ? WHOLE_EPOCH / 2 : WHOLE_EPOCH) * length)
                values_add(epochs, mean_of(pace) * length);
            pace = (Mean){0};
        }
    }
}

double timeline_epoch_seconds(const Timeline *timeline) {
    const Interval *all = (const Interval *)timeline->steps->data;
    guint count = timeline->steps->len;
    if (timeline->basis == BASIS_THROUGHPUT || timeline->basis == BASIS_DATA_TIMER)
        return NAN;
    g_autoptr(GArray) epochs = values_new();
    for (guint i = 0; timeline->unit == UNIT_EPOCH && i < count; i++) {
        for (int n = 0; n < MIN(all[i].steps, MOST_JOINED); n++)
            values_add(epochs, (double)all[i].seconds / all[i].steps);
    }
    double stated = timeline->epoch_length;
    for (guint from = 0, to = 1; timeline->unit != UNIT_EPOCH && to <= count; to++) {
        if (to < count && !(all[to].flags & STARTS_ATTEMPT))
            continue;
        double seen = observed_epoch_length(timeline->unit, all + from, to - from);
        bool is_resized = fabs(log(seen / stated)) > log(RESIZED);
        double length = stated > 0 && !is_resized ? stated : seen;
        if (!isnan(length))
            add_epochs(epochs, all + from, to - from, length);
        from = to;
    }
    return quantile_of(epochs, 0.5);
}

const char *unit_name(Unit unit) {
    static const char *const names[UNIT_COUNT] = {"step",  "epoch",   "sample", "line",
                                                  "token", "episode", "round"};
    return names[unit];
}

const char *trust_name(Trust trust) {
    static const char *const names[] = {"guessed", "described", "confirmed"};
    return names[trust];
}

const char *step_part_name(StepPart part) {
    static const char *const names[STEP_PARTS] = {"forward",       "backward", "optimizer",
                                                  "communication", "save",     "compute"};
    return names[part];
}

const char *basis_name(Basis basis) {
    static const char *const names[BASIS_COUNT] = {
        "timestamps", "elapsed",  "window",    "running-mean", "timer",
        "data-timer", "bar-rate", "bar-clock", "throughput",   "eta"};
    return names[basis];
}
