/* Carries a plan out: gives each reading the timer that was chosen for it. */
#include "parsers/timing/plan.h"

#include <math.h>

static Number inverse(Number rate) {
    return (Number){1 / rate.value, rate.quantum / (rate.value * rate.value)};
}

static void sum_parts(Reading *reading) {
    Number sum = {0, 0};
    for (Field field = FIELD_FIRST_PART; field < FIELD_FIRST_PART + STEP_PARTS; field++) {
        bool inside_compute = field <= FIELD_FIRST_PART + STEP_OPTIMIZER &&
                              reading_has(reading, FIELD_FIRST_PART + STEP_COMPUTE);
        if (reading_has(reading, field) && !inside_compute)
            sum = (Number){sum.value + reading->number[field].value,
                           fmax(sum.quantum, reading->number[field].quantum)};
    }
    if (sum.quantum > 0)
        reading_set(reading, FIELD_WINDOW, sum);
}

static void apply_eta(const LinePlan *plan, Reading *reading, const Position *position) {
    double left = countdown_steps_left(&plan->countdown, reading, position);
    Number eta = reading->number[FIELD_ETA];
    if (left > 0 && reading_get(reading, FIELD_ETA) >= FINE_TICKS * plan->quantum[FIELD_ETA])
        reading_set(reading, plan->timer, (Number){eta.value / left, eta.quantum / left});
}

void line_plan_apply(const LinePlan *plan, Reading *reading, const Position *position) {
    if (reading_has(reading, FIELD_TIME) && plan->time_means != NO_FIELD) {
        Number time = reading->number[FIELD_TIME];
        reading_set(reading, plan->time_means,
                    (Number){time.value * plan->time_scale, time.quantum * plan->time_scale});
    }
    Field rate = plan->stand_in == BASIS_THROUGHPUT ? FIELD_SAMPLE_RATE : FIELD_RATE;
    if (reading_get(reading, rate) > 0 && !reading_has(reading, FIELD_WINDOW))
        reading_set(reading, FIELD_WINDOW, inverse(reading->number[rate]));
    if (plan->stand_in == BASIS_ETA)
        apply_eta(plan, reading, position);
    for (Field part = FIELD_DATA; plan->parts_span_lines && part < FIELD_FIRST_PART + STEP_PARTS;
         part++) {
        if (reading_has(reading, part))
            reading->number[part].value /= fmin(position->advance, plan->stride);
    }
    if (plan->data_is_a_copy)
        reading->present &= ~(FIELD_BIT(FIELD_DATA) | FIELD_BIT(FIELD_DATA_MEAN));
    if (plan->sums_parts)
        sum_parts(reading);
    if (plan->data_is_apart && reading_has(reading, FIELD_DATA) &&
        reading_has(reading, plan->timer))
        reading->number[plan->timer].value += reading->number[FIELD_DATA].value;
}

Basis line_plan_basis(const LinePlan *plan) {
    if (plan->clock_leads)
        return BASIS_TIMESTAMPS;
    if (plan->stand_in != BASIS_COUNT && !plan->countdown.of_single_steps)
        return plan->stand_in;
    switch (plan->timer) {
    case FIELD_ELAPSED:
        return BASIS_ELAPSED;
    case FIELD_MEAN:
        return BASIS_RUNNING_MEAN;
    case FIELD_LAST:
        return BASIS_TIMER;
    case FIELD_DATA:
        return BASIS_DATA_TIMER;
    default:
        return BASIS_WINDOW;
    }
}
