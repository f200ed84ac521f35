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

/* The end of the last epoch; NAN unless the lines give both totals. */
static double stated_end(const Study *study) {
    g_autoptr(GArray) ends = values_new();
    bool counts_from_zero = reading_get(study->readings, FIELD_EPOCH) == 0;
    for (guint i = 0; i < study->progression->count; i++) {
        const Reading *reading = &study->readings[i];
        const Position *at = &study->progression->at[i];
        double later_epochs = reading_get(reading, FIELD_EPOCHS) -
                              reading_get(reading, FIELD_EPOCH) - counts_from_zero;
        values_add(ends,
                   at->step + at->remaining + later_epochs * reading_get(reading, FIELD_TOTAL));
    }
    return quantile_of(ends, 0.5);
}

static double end_by_slope(const Study *study) {
    g_autoptr(GArray) ends = values_new();
    g_autoptr(GArray) by_total = values_new();
    const Witness *eta = study->eta;
    for (guint i = 0; i < study->progression->count; i++) {
        double left = reading_get(&study->readings[i], eta->claim) * eta->scale / eta->pace.usual;
        values_add(ends, study->progression->at[i].step + left);
        values_add(by_total, left / study->progression->at[i].remaining);
    }
    return fabs(log(quantile_of(by_total, 0.5))) < log(SAME_END) ? NAN : quantile_of(ends, 0.5);
}

/* How widely the paces scatter that this end would imply. The right one makes them steadiest. */
static double scatter_if(const Study *study, double last_step) {
    g_autoptr(GArray) paces = values_new();
    Countdown countdown = {last_step, true};
    for (guint i = 0; i < study->progression->count; i++) {
        double left = countdown_steps_left(&countdown, &study->progression->at[i]);
        values_add(paces,
                   left > 0 ? reading_get(&study->readings[i], study->eta->claim) / left : NAN);
    }
    return quantile_of(paces, 0.75) / quantile_of(paces, 0.25);
}

Countdown countdown_study(const Progression *progression, const Reading *readings,
                          const Witness *eta) {
    Study study = {progression, readings, eta};
    double end = eta->behaviour.jitters ? stated_end(&study) : NAN;
    if (isnan(end))
        return (Countdown){end_by_slope(&study), false};
    return (Countdown){scatter_if(&study, NAN) < scatter_if(&study, end) ? NAN : end, true};
}
