/* Finds the step that an ETA counts down to. Its slope gives the pace, and with that its size gives
 * the steps left. One that jumps about has no slope to speak of, so there the log's totals decide.
 */
#include "parsers/timing/countdown.h"

#include "parsers/model/values.h"

static const double SAME_END = 2; /* a factor: a slope is rough, and the ends lie epochs apart */

typedef struct {
    const Progression *progression;
    const Reading *readings;
    const Witness *eta;
} Study;

double countdown_steps_left(const Countdown *countdown, const Reading *reading,
                            const Position *position) {
    if (countdown->end != TO_LAST_EPOCH)
        return countdown->end == TO_LAST_STEP ? countdown->last_step - position->step
                                              : position->remaining;
    double later_epochs = reading_get(reading, FIELD_EPOCHS) - reading_get(reading, FIELD_EPOCH) -
                          countdown->counts_from_zero;
    return position->remaining + later_epochs * reading_get(reading, FIELD_TOTAL);
}

static Countdown end_by_slope(const Study *study) {
    g_autoptr(GArray) ends = values_new();
    g_autoptr(GArray) by_total = values_new();
    const Witness *eta = study->eta;
    for (guint i = 0; i < study->progression->count; i++) {
        double left = reading_get(&study->readings[i], eta->claim) * eta->scale / eta->pace.usual;
        values_add(ends, study->progression->at[i].step + left);
        values_add(by_total, left / study->progression->at[i].remaining);
    }
    bool to_total = fabs(log(quantile_of(by_total, 0.5))) < log(SAME_END);
    return (Countdown){.end = to_total ? TO_EACH_TOTAL : TO_LAST_STEP,
                       .last_step = quantile_of(ends, 0.5)};
}

/* How widely the paces scatter that this end would imply. The right one makes them steadiest. */
static double scatter_if(const Study *study, Countdown countdown) {
    g_autoptr(GArray) paces = values_new();
    for (guint i = 0; i < study->progression->count; i++) {
        double left =
            countdown_steps_left(&countdown, &study->readings[i], &study->progression->at[i]);
        values_add(paces,
                   left > 0 ? reading_get(&study->readings[i], study->eta->claim) / left : NAN);
    }
    return quantile_of(paces, 0.75) / quantile_of(paces, 0.25);
}

Countdown countdown_study(const Progression *progression, const Reading *readings,
                          const Witness *eta) {
    Study study = {progression, readings, eta};
    Countdown of_epoch = {.end = TO_EACH_TOTAL, .of_single_steps = true};
    Countdown of_run = {.end = TO_LAST_EPOCH,
                        .counts_from_zero = reading_get(readings, FIELD_EPOCH) == 0,
                        .of_single_steps = true};
    double scatter = eta->behaviour.jitters ? scatter_if(&study, of_run) : NAN;
    if (isnan(scatter))
        return end_by_slope(&study);
    return scatter_if(&study, of_epoch) < scatter ? of_epoch : of_run;
}
