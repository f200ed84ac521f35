/* Walks a bar's frames under each model of its smoothing, and keeps the one that fits its clock. */
#include "parsers/bars/smoothing.h"

#include <math.h>

enum {
    FRAMES_TO_JUDGE = 2000, /* plenty to tell the models apart */
    LEAST_DRIFT = 3         /* seconds; a few frames may be late */
};

/* Of the bar's time. Under a smoothing that the user has set, many slight misses add up to more. */
static const double MOST_DRIFT = 0.02;

/* Returns the share of frames at which the model clearly missed the clock; 1 if it drifts. */
static double judge(const BarFrames *bar, Smoothing smoothing, double *misfit) {
    Walk walk = {.bar = bar, .smoothing = smoothing};
    Interval ignored;
    guint end = MIN(bar->frames->len - bar->closed, (guint)FRAMES_TO_JUDGE);
    guint misses = 0;
    double drift = 0;
    for (guint i = walk_begin(&walk, &ignored); i < end; i++) {
        double miss = walk_advance(&walk, frame_at(bar, i), false, &ignored);
        *misfit += fmin(miss, 1);
        misses += !(miss <= CLEAR_MISS);
        drift += miss <= 1 ? miss : 0;
    }
    if (drift > fmax(LEAST_DRIFT, MOST_DRIFT * walk.time))
        return 1;
    return misses > 1 ? (double)misses / end : 0;
}

/* SMOOTHING_COUNT stands for the bar's clock alone. */
static Smoothing choose_smoothing(const BarFrames *bar, double misfit[SMOOTHING_COUNT]) {
    const double most_misses = 0.1;
    const double tie = 0.05; /* the likelier model comes first, and keeps a near tie */
    if (bar->running_mean)
        return SMOOTHING_NONE;
    if (bar->rounded_counts)
        return SMOOTHING_COUNT;
    Smoothing best = SMOOTHING_COUNT;
    for (Smoothing smoothing = 0; smoothing < SMOOTHING_COUNT; smoothing++) {
        bool fits = judge(bar, smoothing, &misfit[smoothing]) <= most_misses;
        if (fits && (best == SMOOTHING_COUNT || misfit[smoothing] < misfit[best] - tie))
            best = smoothing;
    }
    return best;
}

static void add(GArray *intervals, guint first, const Walk *walk, const Frame *frame,
                Interval interval, bool difference) {
    interval.step = interval.epoch_step = frame->count;
    interval.record = frame->record;
    interval.clock = walk->time;
    interval.data_seconds = interval.timer = NAN;
    interval.flags = intervals->len == first ? STARTS_EPOCH | OWN_CLOCK : 0;
    if (!isfinite(interval.seconds) || !isfinite(interval.resolution))
        return;
    if (difference) {
        intervals_add_difference(intervals, &interval);
    } else {
        g_array_append_val(intervals, interval);
    }
}

Basis bar_time_steps(const BarFrames *bar, double misfit[SMOOTHING_COUNT], GArray *intervals) {
    Walk walk = {.bar = bar, .smoothing = choose_smoothing(bar, misfit)};
    double first_step = walk_excluded_first_step(bar);
    guint first = intervals->len;
    Interval prelude = {0};
    guint start = walk_begin(&walk, &prelude);
    if (prelude.steps > 0)
        add(intervals, first, &walk, frame_at(bar, 0), prelude, true);
    bool any_pace = false;
    for (guint i = start; i < bar->frames->len; i++) {
        const Frame *frame = frame_at(bar, i);
        if (isnan(frame->elapsed) && isnan(frame->pace) && frame->count >= bar->total)
            continue;
        bool closing = bar->closed && i + 1 == bar->frames->len && walk_ends_in_mean(&walk, frame);
        Interval interval = {.steps = frame->count - walk.count};
        walk.first_step = i > 0 ? first_step : 0;
        walk_advance(&walk, frame, closing, &interval);
        add(intervals, first, &walk, frame, interval,
            walk.smoothing >= SMOOTHING_NONE || isnan(frame->pace));
        any_pace |= !isnan(frame->pace);
    }
    return bar->running_mean                               ? BASIS_RUNNING_MEAN
           : any_pace && walk.smoothing != SMOOTHING_COUNT ? BASIS_BAR_RATE
                                                           : BASIS_BAR_CLOCK;
}
