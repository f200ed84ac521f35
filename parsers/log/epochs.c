/* Steps that are really epochs, epochs that passed for restarts, and epochs of a stated length or
 * time. */
#include "parsers/log/epochs.h"

#include <math.h>

enum {
    LEAST_EPOCHS = 3, /* fewer coincidences prove nothing */
    MOST_PHASES = 4   /* so few uncounted lines in each epoch time its training and its tests */
};

static const double SAME_COUNT = 0.1;

/* An epoch's total, against the sum of its steps' timers. */
static const double LEAST_TOTAL = 0.8; /* a smaller one times something else */
static const double MUCH_LEFT_OUT = 1.5;
static const double BEYOND_ANY_EVALUATION = 4;

static Interval *intervals_of(const Timeline *timeline) {
    return (Interval *)timeline->steps->data;
}

/* A banner that comes before most epochs is no restart. */
static void forgive_banners(Timeline *timeline) {
    Interval *all = intervals_of(timeline);
    bool by_epoch = timeline->unit == UNIT_EPOCH;
    guint turns = 0;
    guint restarts = 0;
    for (int clearing = 0; clearing <= 1; clearing++) {
        for (guint i = 1; i < timeline->steps->len; i++) {
            if (by_epoch ? all[i].step <= all[i - 1].step : all[i].epoch != all[i - 1].epoch + 1)
                continue;
            turns += !clearing;
            restarts += !clearing && all[i].flags & STARTS_ATTEMPT;
            if (clearing && all[i].flags & STARTS_ATTEMPT)
                all[i].flags =
                    by_epoch ? 0 : (all[i].flags & ~(uint32_t)STARTS_ATTEMPT) | STARTS_EPOCH;
        }
        if (restarts < LEAST_EPOCHS || restarts * 2 < turns)
            return;
    }
}

static double count_steps(const Timeline *timeline) {
    double steps = 0;
    for (guint i = 0; i < timeline->steps->len; i++)
        steps += intervals_of(timeline)[i].steps;
    return steps;
}

static bool each_names_an_epoch(double steps, const Remarks *remarks) {
    return fabs(remarks->epochs_named - steps) <= SAME_COUNT * steps + 1;
}

/* Each step comes with a new epoch's line, or there are as many as the log says it has epochs, or
 * as the last epoch's number. */
static bool steps_are_epochs(const Timeline *timeline, const Remarks *remarks) {
    const Interval *all = intervals_of(timeline);
    const Interval *last = &all[timeline->steps->len - 1];
    double steps = count_steps(timeline);
    int stated = facts_integer(remarks->facts, "epochs");
    bool as_stated = last->epoch == NO_EPOCH &&
                     (last->step == stated || last->step + 1 == stated) && steps >= stated - 2;
    bool as_named = each_names_an_epoch(steps, remarks) && steps >= last->step - all[0].step;
    bool outruns_epochs = last->epoch != NO_EPOCH && last->epoch - all[0].epoch < steps / 2;
    bool as_numbered = remarks->epoch_lines >= LEAST_EPOCHS && !outruns_epochs &&
                       steps >= last->step - all[0].step &&
                       fabs((double)remarks->epoch - last->step) <= SAME_COUNT * last->step;
    return steps >= LEAST_EPOCHS && (as_stated || as_named || as_numbered);
}

static void count_in_epochs(Timeline *timeline) {
    Interval *all = intervals_of(timeline);
    for (guint i = 0; i < timeline->steps->len; i++) {
        all[i].epoch = NO_EPOCH;
        all[i].epoch_step = all[i].step;
        all[i].timer = NAN; /* it may be of one batch */
        all[i].flags &= all[i].flags & STARTS_ATTEMPT ? ~0U : ~(uint32_t)STARTS_EPOCH;
    }
    timeline->unit = UNIT_EPOCH;
    timeline->epoch_length = 0;
}

/* A bar of epochs that starts over, with no sign of a restart, looks like epochs of steps. */
static bool epochs_are_runs(const Timeline *timeline, const Remarks *remarks) {
    if (timeline->unit != UNIT_STEP || remarks->epochs_named == 0)
        return false;
    const Interval *all = intervals_of(timeline);
    guint turns = 0;
    for (guint i = 1; i < timeline->steps->len; i++)
        turns += all[i].epoch != all[i - 1].epoch;
    return turns > 0 && timeline->steps->len > MOST_PHASES * (turns + 1) &&
           each_names_an_epoch(count_steps(timeline), remarks);
}

static void count_in_runs(Timeline *timeline) {
    Interval *all = intervals_of(timeline);
    for (guint i = 1; i < timeline->steps->len; i++)
        all[i].flags |= all[i].epoch != all[i - 1].epoch ? STARTS_ATTEMPT : 0;
    count_in_epochs(timeline);
}

static bool lines_are_phases(const Timeline *timeline) {
    const Interval *all = intervals_of(timeline);
    guint epochs = 0;
    for (guint i = 1; i < timeline->steps->len; i++)
        epochs += all[i].epoch > all[i - 1].epoch;
    /* Only the first of each epoch's lines took any time, so they list its results. */
    bool in_bursts = timeline->unit == UNIT_STEP && timeline->basis == BASIS_TIMESTAMPS &&
                     timeline->epoch_length > 1 && timeline->steps->len <= epochs + 1 &&
                     all[timeline->steps->len / 2].steps == 1;
    return (timeline->unit == UNIT_LINE || in_bursts) && epochs >= LEAST_EPOCHS &&
           timeline->steps->len <= MOST_PHASES * (epochs + 1);
}

static void add_up_phases(Timeline *timeline) {
    Interval *all = intervals_of(timeline);
    guint kept = 0;
    for (guint i = 0; i < timeline->steps->len; i++) {
        if (kept > 0 && all[i].epoch == all[kept - 1].epoch && !(all[i].flags & STARTS_ATTEMPT)) {
            all[kept - 1].seconds += all[i].seconds;
            all[kept - 1].record = all[i].record;
            all[kept - 1].clock = all[i].clock;
        } else {
            all[kept] = all[i];
            all[kept].step = MAX(all[i].epoch, 0);
            all[kept++].steps = 1;
        }
    }
    g_array_set_size(timeline->steps, kept);
    count_in_epochs(timeline);
}

/* Trainer's "'epoch': 2.5" says how many epochs the steps so far make. */
static double length_by_fraction(const Timeline *timeline, const Remarks *remarks) {
    const Interval *all = intervals_of(timeline);
    guint i = timeline->steps->len - 1;
    while (i > 0 && all[i].record > remarks->fraction_record)
        i--;
    return remarks->epoch_fraction >= SAME_COUNT ? all[i].epoch_step / remarks->epoch_fraction : 0;
}

static bool announces_evaluation(const Timeline *timeline) {
    for (guint m = 0; m < timeline->marks->len; m++) {
        const Mark *mark = &g_array_index(timeline->marks, Mark, m);
        if (mark->record > intervals_of(timeline)->record && g_str_equal(mark->name, "evaluation"))
            return true;
    }
    return false;
}

/* Where only timers time the steps, the log's total for an epoch shows what they leave out. That is
 * spread evenly over the steps, and each keeps its timer beside it. */
static void heed_epoch_total(Timeline *timeline) {
    bool by_timer = timeline->basis == BASIS_TIMER || timeline->basis == BASIS_WINDOW ||
                    timeline->basis == BASIS_RUNNING_MEAN;
    double timed = by_timer && timeline->epoch_total > 0 ? timeline_epoch_seconds(timeline) : NAN;
    if (!by_timer || timeline->epoch_total < LEAST_TOTAL * timed) {
        timeline->epoch_total = 0;
        return;
    }
    double least = announces_evaluation(timeline) ? BEYOND_ANY_EVALUATION : MUCH_LEFT_OUT;
    if (!(timeline->epoch_total >= least * timed) || !(timeline->epoch_length > 0))
        return;
    double untimed = (timeline->epoch_total - timed) / timeline->epoch_length;
    for (Interval *at = intervals_of(timeline); at < intervals_of(timeline) + timeline->steps->len;
         at++) {
        at->timer = at->seconds / (float)at->steps;
        at->seconds += (float)(untimed * at->steps);
    }
    timeline->totals_unsure = false;
}

void epochs_settle(Timeline *timeline, const Remarks *remarks, int given_length) {
    forgive_banners(timeline);
    if (given_length == 0 && epochs_are_runs(timeline, remarks))
        count_in_runs(timeline);
    if ((timeline->unit == UNIT_STEP || timeline->unit == UNIT_LINE) && given_length == 0 &&
        steps_are_epochs(timeline, remarks))
        count_in_epochs(timeline);
    if (lines_are_phases(timeline))
        add_up_phases(timeline);
    bool has_epochs = intervals_of(timeline)[timeline->steps->len - 1].epoch != NO_EPOCH;
    int length = given_length > 0 ? given_length : facts_integer(remarks->facts, "steps_per_epoch");
    if (timeline->unit == UNIT_EPOCH) {
        timeline->epoch_length = timeline->epoch_length > 0 && given_length == 0
                                     ? timeline->epoch_length
                                     : MAX(length, 0);
    } else if (length > 0 && (!has_epochs || given_length > 0)) {
        timeline_divide_into_epochs(timeline, length);
        timeline->epoch_length = length;
    } else if (!has_epochs || (timeline->epoch_length == 0 && remarks->epoch_fraction > 1)) {
        timeline->epoch_length = length_by_fraction(timeline, remarks);
    }
    heed_epoch_total(timeline);
}
