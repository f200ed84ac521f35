/* Sums a timeline up: how sure its reading is, its usual pace, and what it covers. */
#include "analyzer/detect/summary.h"

#include "analyzer/stats/weighted.h"

enum {
    LEAST_PLAIN = 3,       /* intervals of training alone; fewer make no median */
    LEAST_PLAIN_PART = 4,  /* ...nor do fewer than a quarter of all, which may be the odd ones */
    MOST_WEIGHT = 20,      /* times that of an interval's neighbours */
    MANY_UNUSED_LINES = 8, /* as many as would make a verdict of their own */
    MANY_UNUSED_PART = 4,  /* ...and a quarter of the measurements, enough to hide a fault */
};

static const double FEW_TICKS = 10;      /* of a clock: one more is a tenth more */
static const double NEARLY_A_TICK = 1.5; /* one, and what joining intervals adds to it */
static const double LEAST_TIMED = 0.5;   /* of the clock; an evaluation seldom outlasts the steps */

/* Whether an evaluation is announced during the interval. `next` walks the marks, from 0. */
static bool holds_evaluation(const GArray *marks, guint *next, const Interval *interval) {
    bool heard = false;
    for (; *next < marks->len; ++*next) {
        const Mark *mark = &g_array_index(marks, Mark, *next);
        if (mark->record >= interval->record)
            break;
        heard |= g_str_equal(mark->name, "evaluation");
    }
    return heard;
}

/* Its steps, since a coarse clock joins fast steps and leaves slow ones alone. But one that spans
 * lines left out of the log must not outweigh those that are in it. */
static int32_t weight_of(const GArray *intervals, guint i) {
    const Interval *at = &g_array_index(intervals, Interval, i);
    int64_t beside = MAX(i > 0 ? at[-1].steps : 1, i + 1 < intervals->len ? at[1].steps : 1);
    return (int32_t)MIN(at->steps, MOST_WEIGHT * beside);
}

/* The log's own timer leaves the evaluation out, and is the step's unless it leaves out more. */
static double pace_beside_evaluation(const Interval *interval) {
    double pace = interval_pace(interval);
    return interval->timer >= LEAST_TIMED * pace ? fmin(interval->timer, pace) : pace;
}

/* Times of a few ticks fall on one side of the true pace or the other, and so does their median.
 * Those that are within a tick of it have the right mean. */
static double between_ticks(const GArray *intervals, double median) {
    Mean coarse = {0};
    Mean pace = {0};
    for (guint i = 0; i < intervals->len; i++) {
        const Interval *at = &g_array_index(intervals, Interval, i);
        bool is_near = fabs(at->seconds - median * at->steps) <= NEARLY_A_TICK * at->resolution;
        if (is_near && !(at->flags & (STARTS_EPOCH | STEPS_UNSURE))) {
            mean_add(&coarse, at->seconds < FEW_TICKS * at->resolution, 1);
            mean_add(&pace, interval_pace(at), weight_of(intervals, i));
        }
    }
    return mean_of(coarse) > 0.5 && coarse.weight >= LEAST_PLAIN ? mean_of(pace) : median;
}

/* Of the intervals that hold only training, if enough do. */
static double median_pace(const Timeline *timeline) {
    guint count = timeline->steps->len;
    g_autofree Weighted *paces = g_new(Weighted, count);
    guint plain = 0; /* these fill `paces` from its start, and the others from its end */
    for (guint i = 0, mark = 0, mixed = count; i < count; i++) {
        const Interval *interval = &g_array_index(timeline->steps, Interval, i);
        bool evaluates = holds_evaluation(timeline->marks, &mark, interval);
        /* The log's own window leaves out what runs between epochs. */
        bool spans_epochs =
            interval->flags & (STARTS_EPOCH | STEPS_UNSURE) && timeline->basis != BASIS_WINDOW;
        bool is_plain = !(evaluates || spans_epochs) || timeline->unit == UNIT_EPOCH ||
                        interval->flags & (OWN_CLOCK | STARTS_ATTEMPT);
        double pace =
            evaluates && !is_plain ? pace_beside_evaluation(interval) : interval_pace(interval);
        paces[is_plain ? plain++ : --mixed] =
            (Weighted){(float)pace, weight_of(timeline->steps, i)};
    }
    if (plain >= LEAST_PLAIN && plain >= count / LEAST_PLAIN_PART)
        count = plain;
    double median = weighted_quantile(paces, count, 0.5);
    bool by_clock = timeline->basis == BASIS_TIMESTAMPS || timeline->basis == BASIS_ELAPSED;
    return by_clock ? between_ticks(timeline->steps, median) : median;
}

static double known(double amount) {
    return amount > 0 ? amount : NAN;
}

static double steps_in_unit(const Timeline *timeline) {
    return timeline->unit == UNIT_STEP    ? 1
           : timeline->unit == UNIT_EPOCH ? known(timeline->epoch_length)
                                          : NAN;
}

void summarise_reading(const Run *run, Figures *summary) {
    const Timeline *timeline = run->timeline;
    summary->basis = basis_name(timeline->basis);
    summary->reading = run->trust_unknown ? NULL : trust_name(timeline->trust);
    summary->totals_unsure = timeline->totals_unsure;
    summary->unused_lines = known(timeline->unused_lines);
    summary->epoch_length = known(timeline->epoch_length);
    summary->epoch_total = known(timeline->epoch_total);
    summary->epoch_seconds =
        timeline->epoch_total > 0 ? timeline->epoch_total : timeline_epoch_seconds(timeline);
    summary->median_seconds = median_pace(timeline);
    if (timeline->basis != BASIS_DATA_TIMER)
        summary->step_seconds = summary->median_seconds / steps_in_unit(timeline);
    summary->forward_seconds = known(timeline->part_seconds[STEP_FORWARD]);
    summary->backward_seconds = known(timeline->part_seconds[STEP_BACKWARD]);
    summary->optimizer_seconds = known(timeline->part_seconds[STEP_OPTIMIZER]);
    summary->communication_seconds = known(timeline->part_seconds[STEP_COMMUNICATION]);
    summary->save_seconds = known(timeline->part_seconds[STEP_SAVE]);
    summary->compute_seconds = known(timeline->part_seconds[STEP_COMPUTE]);
}

static const char *doubt_about(const Series *series) {
    guint unused = series->timeline->unused_lines;
    if (unused >= MANY_UNUSED_LINES && (uint64_t)unused * MANY_UNUSED_PART >= series->count)
        return "unused-lines";
    return series->timeline->basis == BASIS_ETA ? "eta" : NULL;
}

void summarise_series(const Series *series, Figures *summary) {
    const GArray *ranks = series->timeline->ranks;
    guint epochs = 0;
    Mean timer = {0};
    Mean data = {0};
    for (guint i = 0, spike = 0; i < series->count; i++) {
        const Interval *interval = &series->at[i];
        epochs += interval->epoch != NO_EPOCH && (i == 0 || interval->flags & STARTS_EPOCH);
        mean_add(&timer, interval->timer, interval->steps);
        /* A data timer that runs on through an evaluation counts that in. */
        bool evaluates = series->heard[i] & HEARD_EVALUATION && series_spike_at(series, i, &spike);
        if (!evaluates &&
            (series->count == series->attempts->len || !(interval->flags & STARTS_ATTEMPT)))
            mean_add(&data, (double)interval->data_seconds / interval->steps, interval->steps);
        summary->has_data_time |= !isnan(interval->data_seconds);
    }
    summary->timer_seconds = mean_of(timer);
    summary->mean_data_seconds = mean_of(data);
    summary->measurements = series->count;
    summary->first_step = (double)interval_first_step(series->at);
    summary->last_step = series->at[series->count - 1].step;
    summary->epochs = known(epochs);
    summary->attempts = series->attempts->len;
    summary->stride = series->stride;
    summary->ranks = ranks->len > 1 ? (double)ranks->len : NAN;
    summary->sampled = series->sampled;
    summary->doubt = doubt_about(series);
}
