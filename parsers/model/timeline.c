/* Builds and sums timelines. */
#include "parsers/model/timeline.h"

#include "parsers/base/limits.h"

#include <math.h>

/* A difference of this many ticks is right to within a fifth, and usually far better. */
static const float LEAST_TICKS = 5;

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

static bool too_coarse(const Interval *interval) {
    return interval->seconds < LEAST_TICKS * interval->resolution &&
           !(interval->flags & STEPS_UNSURE);
}

void intervals_add_difference(GArray *intervals, const Interval *next) {
    Interval *last =
        intervals->len ? &g_array_index(intervals, Interval, intervals->len - 1) : NULL;
    bool adjacent = last && !(next->flags & (STARTS_ATTEMPT | STARTS_EPOCH)) &&
                    (int64_t)last->step + next->steps == next->step &&
                    last->steps < LIMIT_COUNTER - next->steps;
    if (!adjacent || !too_coarse(last)) {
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

const char *basis_name(Basis basis) {
    static const char *const names[BASIS_COUNT] = {"timestamps",   "elapsed",  "window",
                                                   "running-mean", "timer",    "data-timer",
                                                   "bar-rate",     "bar-clock"};
    return names[basis];
}
