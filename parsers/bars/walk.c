/* Undoes a moving average or a running mean, frame by frame, within what the clock allows. */
#include "parsers/bars/walk.h"

#include <math.h>

static const double WEIGHT = 0.3;       /* tqdm's default smoothing */
static const double CLOCK_SLACK = 0.02; /* a frame reads the time a moment after the rate does */
enum {
    EARLY_COUNT = 10 /* a bar first seen later than this was pasted from its middle */
};

typedef struct {
    double low, high;
} Range;

static double middle(Range range) {
    return (range.low + range.high) / 2;
}

static Range narrow(Range range, Range other) {
    Range both = {fmax(range.low, other.low), fmin(range.high, other.high)};
    return both.low <= both.high ? both : range;
}

static Range clock_range(const BarFrames *bar, const Frame *frame) {
    double quantum = frame->elapsed < 60 ? bar->elapsed_quantum : 1;
    bool rounded = quantum < 1 || bar->running_mean; /* tqdm alone cuts down */
    double low = frame->elapsed - (rounded ? quantum / 2 : 0);
    return (Range){low, low + quantum};
}

/* The time so far, if the displayed pace, and so the ETA, is the mean so far. */
static Range mean_range(const Walk *walk, const Frame *frame) {
    Range pace = {frame->pace - frame->pace_quantum / 2, frame->pace + frame->pace_quantum / 2};
    double remaining = (double)walk->bar->total + walk->bar->fraction - frame->count;
    if (remaining > 0 && !isnan(frame->eta)) {
        Range by_eta = {fmax(frame->eta - 0.5, 0) / remaining, (frame->eta + 1) / remaining};
        pace = isnan(frame->pace) ? by_eta : narrow(pace, by_eta);
    }
    double steps = (double)frame->count - walk->origin - (walk->first_step > 0);
    return (Range){walk->first_step + pace.low * steps, walk->first_step + pace.high * steps};
}

/* As if the bar had long been running at the pace that this frame shows. */
static void assume_steady(Walk *walk, const Frame *frame) {
    guint next = (guint)(frame - frame_at(walk->bar, 0)) + 1;
    bool by_frames = walk->smoothing == SMOOTHING_NEW && next < walk->bar->frames->len;
    walk->average_steps = by_frames ? frame[1].count - frame->count : 1;
    walk->average_time = walk->average_steps * frame->pace;
}

/* The seconds since the frame before, by undoing one update of the moving average. */
static double unsmooth(Walk *walk, const Frame *frame, double *resolution) {
    double steps = (double)frame->count - walk->count;
    bool first = walk->average_steps == 0;
    double kept = (1 - WEIGHT) * walk->average_time;
    walk->average_steps =
        walk->smoothing == SMOOTHING_NEW ? WEIGHT * steps + (1 - WEIGHT) * walk->average_steps : 1;
    walk->average_time = walk->average_steps * frame->pace;
    double gain = walk->smoothing == SMOOTHING_NEW ? 1 / WEIGHT : first ? steps : steps / WEIGHT;
    *resolution = gain * walk->average_steps * frame->pace_quantum;
    return gain * (walk->average_time - kept);
}

static double distance(double time, Range range) {
    return fmax(0, fmax(range.low - time, time - range.high) - CLOCK_SLACK);
}

static void move_to(Walk *walk, const Frame *frame, Range time, Interval *interval) {
    interval->seconds = (float)(middle(time) - walk->time);
    interval->resolution = (float)fmax(walk->resolution, time.high - time.low);
    walk->time = middle(time);
    walk->resolution = time.high - time.low;
    walk->count = frame->count;
}

double walk_advance(Walk *walk, const Frame *frame, bool overall_mean, Interval *interval) {
    Range clock = clock_range(walk->bar, frame);
    if (walk->smoothing == SMOOTHING_COUNT || (isnan(frame->pace) && !isnan(frame->elapsed))) {
        move_to(walk, frame, clock, interval);
        return 0;
    }
    if (overall_mean || walk->smoothing == SMOOTHING_NONE) {
        Range mean = mean_range(walk, frame);
        double gap = fmax(clock.low - mean.high, mean.low - clock.high);
        bool near_miss = !overall_mean && gap > 0 && gap <= CLEAR_MISS; /* the mean began later */
        move_to(walk, frame, isnan(frame->elapsed) || near_miss ? mean : narrow(clock, mean),
                interval);
        return fmax(0, gap - CLOCK_SLACK);
    }
    double resolution = 0;
    double seconds = unsmooth(walk, frame, &resolution);
    double miss = fmax(distance(walk->time + seconds, clock), -seconds - resolution);
    if (!(miss <= 1) || seconds <= 0) { /* frames are missing here, as in a paste */
        walk->resolution = 1;
        move_to(walk, frame, clock, interval);
        if (!(miss <= 1))
            assume_steady(walk, frame);
        return miss;
    }
    interval->seconds = (float)seconds;
    interval->resolution = (float)fmin(resolution, 1);
    walk->time = CLAMP(walk->time + seconds, clock.low - CLOCK_SLACK, clock.high);
    walk->resolution = fmin(resolution, 1);
    walk->count = frame->count;
    return miss;
}

/* Where both fit the clock, the reading that makes the last steps less odd is taken. */
bool walk_ends_in_mean(const Walk *walk, const Frame *frame) {
    if (walk->smoothing >= SMOOTHING_NONE || walk->average_steps == 0)
        return true;
    Walk copies[2] = {*walk, *walk};
    Interval by_mean, by_average;
    walk_advance(&copies[0], frame, true, &by_mean);
    double miss = walk_advance(&copies[1], frame, false, &by_average);
    double usual = ((double)frame->count - walk->count) * walk->average_time / walk->average_steps;
    return !(miss <= 0 && fabs(by_average.seconds - usual) < fabs(by_mean.seconds - usual));
}

/* Recent Keras leaves the first step out of its mean. Only a slow first step shows which it is. */
double walk_excluded_first_step(const BarFrames *bar) {
    if (!bar->running_mean || bar->frames->len < 3 || frame_at(bar, 0)->count != 1)
        return 0;
    Walk walk = {.bar = bar};
    const Frame *later = frame_at(bar, bar->frames->len / 2);
    double first = middle(mean_range(&walk, frame_at(bar, 0)));
    double second = middle(mean_range(&walk, frame_at(bar, 1)));
    double usual = middle(mean_range(&walk, later)) / later->count;
    bool included = first > 2 * usual && second > first + usual / 2 * (frame_at(bar, 1)->count - 1);
    return included || isnan(first) ? 0 : first;
}

guint walk_begin(Walk *walk, Interval *prelude) {
    const Frame *first = frame_at(walk->bar, 0);
    if (first->count == 0 || (first->elapsed == 0 && isnan(first->pace))) {
        walk->origin = walk->count = first->count;
        return 1;
    }
    if (first->count <= EARLY_COUNT || walk->bar->running_mean)
        return 0;
    /* A paste begins in mid-bar. Its clock times the steps before, but for `initial=`. */
    bool only_closing = walk->bar->frames->len == 1 && walk->bar->closed;
    double ratio = first->elapsed / (first->pace * (double)first->count);
    bool plausible = isnan(ratio) || first->elapsed == 0 || (ratio > 1.0 / 3 && ratio < 3);
    Range clock = clock_range(walk->bar, first);
    move_to(walk, first,
            only_closing && !isnan(first->pace) ? narrow(clock, mean_range(walk, first)) : clock,
            prelude);
    prelude->steps = plausible ? first->count : 0;
    if (!plausible && first->pace > 0)
        walk->origin =
            (int32_t)CLAMP(round(first->count - middle(clock) / first->pace), 0, first->count);
    assume_steady(walk, first);
    return 1;
}
