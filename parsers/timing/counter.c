/* Classifies each move of the counter, and counts the steps on across epochs. */
#include "parsers/timing/counter.h"

#include "parsers/base/limits.h"

#include <math.h>

typedef enum {
    MOVE_REPEAT,
    MOVE_ON,
    MOVE_EPOCH_RUNS_ON,
    MOVE_EPOCH_RESETS,
    MOVE_RESTART
} Move;

static const double RESIZED = 0.05;      /* a bucketing sampler moves an epoch's length less */
static const double NEAR_ITS_PEAK = 0.9; /* a counter that starts over earlier was interrupted */
static const double LEAST_QUANTA = 8; /* of a rounded counter, for an advance right to an eighth */

static bool names_later_epoch(const Counter *counter, const Count *count) {
    return count->epoch > counter->last.epoch ||
           (isnan(counter->last.epoch) && !isnan(count->epoch));
}

static Move classify(const Counter *counter, const Count *count) {
    const CounterPlan *plan = &counter->plan;
    const Count *last = &counter->last;
    double advance = count->step - last->step;
    bool restarts = count->restarts != last->restarts &&
                    !(plan->false_starts && counter_moves_on(plan, last, count));
    if (restarts || count->epoch < last->epoch ||
        fabs(count->total - last->total) > RESIZED * count->total)
        return MOVE_RESTART;
    bool is_too_rough =
        count->quantum > 1 && advance >= 0 && advance < LEAST_QUANTA * count->quantum;
    if (is_too_rough && !plan->resets)
        return MOVE_REPEAT;
    if (names_later_epoch(counter, count)) {
        bool leaps_within_epoch = !plan->runs_on && count->total > 0 && advance > 2 * plan->stride;
        return advance <= 0 || plan->resets || leaps_within_epoch ? MOVE_EPOCH_RESETS
                                                                  : MOVE_EPOCH_RUNS_ON;
    }
    if (advance > 0)
        return is_too_rough ? MOVE_REPEAT : MOVE_ON;
    bool ends_epoch = plan->resets && last->step + plan->stride >= NEAR_ITS_PEAK * plan->peak;
    /* Ranks that share a file print a little out of step. */
    bool lags = -advance <= 2 * plan->stride && count->step > plan->stride &&
                !(ends_epoch && count->step == plan->trough);
    if (advance == 0 || lags)
        return MOVE_REPEAT;
    return ends_epoch && (count->hearsay || isnan(count->epoch)) ? MOVE_EPOCH_RESETS : MOVE_RESTART;
}

static void start_attempt(Counter *counter, const Count *count, Position *position) {
    const CounterPlan *plan = &counter->plan;
    if (counter->started && (plan->resets || !plan->has_counter))
        counter->offset += fmax(counter->last.step + 1, counter->last.total);
    double done = count->step + plan->zero_based;
    bool from_start = done <= plan->stride + 1;
    counter->epoch_origin = counter->unnamed_turns = 0;
    counter->attempt_origin =
        from_start || plan->has_epochs || count->total > 0 ? 0 : done - plan->stride;
    counter->epoch_number = !isnan(count->epoch) ? (int)CLAMP(count->epoch, 0, LIMIT_COUNTER)
                            : plan->has_epochs   ? 1
                                                 : NO_EPOCH;
    position->advance = CLAMP(done, 1, plan->stride);
    position->flags = STARTS_ATTEMPT | OWN_CLOCK | (from_start ? STARTS_EPOCH : 0);
}

/* Returns how many epochs have passed. */
static double turn_epoch(Counter *counter, const Count *count, Position *position) {
    double named = count->epoch - counter->last.epoch;
    double epochs = fmax(named - counter->unnamed_turns, 1);
    counter->unnamed_turns = named == 0 ? counter->unnamed_turns + 1 : 0;
    counter->epoch_number = count->hearsay || isnan(count->epoch)
                                ? (int)fmin(counter->epoch_number + epochs, LIMIT_COUNTER)
                                : (int)CLAMP(count->epoch, 0, LIMIT_COUNTER);
    counter->epoch_origin = 0;
    position->flags = STARTS_EPOCH;
    return epochs;
}

static void start_over(Counter *counter, const Count *count, Position *position) {
    const CounterPlan *plan = &counter->plan;
    double finished = counter->last.step + plan->zero_based;
    bool total_is_length = !plan->resets || fabs(plan->epoch_length - counter->last.total) <=
                                                RESIZED * plan->epoch_length;
    double stated = counter->given_length > 0 ? counter->given_length
                    : plan->sure_length > 0   ? plan->sure_length
                    : total_is_length         ? counter->last.total
                                              : NAN;
    double steps = turn_epoch(counter, count, position) * fmax(stated, finished);
    counter->offset += steps;
    position->advance = fmax(steps - finished + count->step + plan->zero_based, 1);
    position->unseen = stated >= finished ? 0 : plan->stride - 1;
}

/* Fills in what the line leaves to be understood. */
static void complete(const Counter *counter, Count *count) {
    const CounterPlan *plan = &counter->plan;
    const Count *last = &counter->last;
    if (count->hearsay && plan->tangle.stride > 0)
        count->epoch = NAN; /* either job may have named it */
    if (!counter->started) {
        count->step = plan->has_counter ? count->step : 1;
        return;
    }
    if (count->quantum > 1 && plan->evenly_spaced &&
        fabs(last->step + plan->stride - count->step) <= count->quantum / 2) {
        count->step = last->step + plan->stride;
        count->quantum = 1;
    }
    if (plan->wraps && count->step == 0 && count->epoch == last->epoch)
        count->step = count->total;
    /* Another line's epoch counts where the counter starts over, or, if it never does, upwards. */
    bool starts_over = count->step <= last->step || count->restarts != last->restarts;
    if (count->hearsay && !starts_over && (plan->resets || count->epoch < last->epoch))
        count->epoch = last->epoch;
    if (!plan->has_counter)
        count->step = names_later_epoch(counter, count) ? 1 : last->step + 1;
}

bool counter_follow(Counter *counter, Count count, Position *position) {
    const CounterPlan *plan = &counter->plan;
    bool changes_job = tangle_is_lost(&plan->tangle);
    if ((isnan(count.step) && plan->has_counter) || count.total == plan->side_total ||
        !tangle_admits(&counter->plan.tangle, count.step))
        return false;
    complete(counter, &count);
    Move move = counter->started && !changes_job ? classify(counter, &count) : MOVE_RESTART;
    if (move == MOVE_REPEAT)
        return false;
    *position = (Position){.advance = count.step - counter->last.step};
    if (move == MOVE_RESTART) {
        start_attempt(counter, &count, position);
    } else if (move == MOVE_EPOCH_RESETS) {
        start_over(counter, &count, position);
    } else if (move == MOVE_EPOCH_RUNS_ON) {
        turn_epoch(counter, &count, position);
        counter->epoch_origin = counter->last.step;
    }
    if (counter->offset + count.step > LIMIT_COUNTER || position->advance > LIMIT_COUNTER) {
        counter->offset = 0;
        *position = (Position){.advance = 1, .flags = STARTS_ATTEMPT | OWN_CLOCK};
    }
    counter->started = true;
    counter->last = count;
    double in_epoch = count.step - counter->epoch_origin;
    position->step = (int32_t)(counter->offset + count.step);
    position->epoch = counter->epoch_number;
    position->epoch_step = (int32_t)in_epoch;
    position->done = fmax(1, in_epoch + (plan->zero_based && counter->epoch_origin == 0) -
                                 counter->attempt_origin);
    position->remaining = count.total - count.step;
    return true;
}
