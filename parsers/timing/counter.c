/* Classifies each move of the counter, and counts the steps on across epochs. */
#include "parsers/timing/counter.h"

#include "parsers/base/limits.h"

typedef enum {
    MOVE_REPEAT,
    MOVE_ON,
    MOVE_EPOCH_RUNS_ON,
    MOVE_EPOCH_RESETS,
    MOVE_RESTART
} Move;

static Move classify(const LineCounter *state, const LinePlan *plan, const Reading *reading,
                     double counter, double epoch) {
    double total = reading_get(reading, FIELD_TOTAL);
    if (epoch < state->epoch || (total != state->total && total > 0 && state->total > 0 &&
                                 fabs(total - state->total) > total / 20))
        return MOVE_RESTART;
    if (epoch > state->epoch) {
        bool leaps_within_epoch = total > 0 && counter - state->counter > 2 * plan->stride;
        return counter <= state->counter || state->restarts_each_epoch || leaps_within_epoch
                   ? MOVE_EPOCH_RESETS
                   : MOVE_EPOCH_RUNS_ON;
    }
    if (counter > state->counter)
        return MOVE_ON;
    if (counter == state->counter ||
        (state->counter - counter <= 2 * plan->stride && counter > plan->stride))
        return MOVE_REPEAT;
    return isnan(epoch) && plan->epochs_by_reset ? MOVE_EPOCH_RESETS : MOVE_RESTART;
}

static void start_attempt(LineCounter *state, const LinePlan *plan, double counter, double epoch,
                          Position *position) {
    if (state->started && (state->restarts_each_epoch || !plan->has_counter))
        state->offset += fmax(state->counter + 1, state->total);
    state->epoch_origin = 0;
    state->epoch_number = !isnan(epoch) ? (int)epoch : plan->epochs_by_reset ? 1 : NO_EPOCH;
    double done = counter + plan->zero_based;
    position->advance = CLAMP(done, 1, plan->stride);
    position->flags = STARTS_ATTEMPT | OWN_CLOCK | (done <= plan->stride + 1 ? STARTS_EPOCH : 0);
}

static void start_epoch(LineCounter *state, const LinePlan *plan, double counter, double epoch,
                        int epoch_length, Position *position) {
    double finished = state->counter + plan->zero_based;
    double stated = epoch_length > 0 ? epoch_length : state->total;
    double length = stated >= finished ? stated : finished;
    double epochs = epoch > state->epoch ? epoch - state->epoch : 1;
    double done = counter + plan->zero_based;
    state->restarts_each_epoch = true;
    state->epoch_origin = 0;
    state->offset += epochs * length;
    state->epoch_number = isnan(epoch) ? state->epoch_number + 1 : (int)epoch;
    position->advance = fmax(epochs * length - finished + done, 1);
    position->unseen = stated >= finished ? 0 : plan->stride - 1;
    position->flags = STARTS_EPOCH;
}

bool line_counter_follow(LineCounter *state, const LinePlan *plan, const Reading *reading,
                         unsigned restarts, int epoch_length, Position *position) {
    bool by_epoch = plan->unit == UNIT_EPOCH;
    double epoch = by_epoch ? NAN : floor(reading_get(reading, FIELD_EPOCH));
    double counter = floor(reading_get(reading, by_epoch ? FIELD_EPOCH : FIELD_STEP));
    if (isnan(counter) && plan->has_counter)
        return false;
    if (isnan(counter))
        counter = epoch > state->epoch ? 1 : state->counter + 1;
    *position = (Position){0};
    Move move = !state->started || restarts != state->restarts
                    ? MOVE_RESTART
                    : classify(state, plan, reading, counter, epoch);
    if (move == MOVE_REPEAT)
        return false;
    if (move == MOVE_RESTART) {
        start_attempt(state, plan, counter, epoch, position);
    } else if (move == MOVE_EPOCH_RESETS) {
        start_epoch(state, plan, counter, epoch, epoch_length, position);
    } else {
        position->advance = counter - state->counter;
    }
    if (move == MOVE_EPOCH_RUNS_ON) {
        state->epoch_origin = state->counter;
        state->epoch_number = (int)epoch;
        position->flags = STARTS_EPOCH;
    }
    if (state->offset + counter > LIMIT_COUNTER || position->advance > LIMIT_COUNTER) {
        state->offset = 0;
        *position = (Position){.advance = 1, .flags = STARTS_ATTEMPT | OWN_CLOCK};
    }
    state->started = true;
    state->restarts = restarts;
    state->counter = counter;
    state->epoch = epoch;
    state->total = reading_has(reading, FIELD_TOTAL) ? reading_get(reading, FIELD_TOTAL) : 0;
    position->step = (int32_t)(state->offset + counter);
    position->epoch = state->epoch_number;
    position->epoch_step = (int32_t)(counter - state->epoch_origin);
    position->done =
        fmax(1, counter - state->epoch_origin + (plan->zero_based && state->epoch_origin == 0));
    return true;
}
