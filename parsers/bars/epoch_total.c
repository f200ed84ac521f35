/* Asks Keras's closing frames first, and then a bar of epochs. */
#include "parsers/bars/epoch_total.h"

/* Past this, the outer bar's rounds may each hold several of the inner ones. */
static const double MOST_BEYOND_STEPS = 1.9;

/* Keras times an epoch with its validation, and that is the figure that its users know. */
static void note_by_closing_frames(const BarLog *log, Timeline *timeline) {
    g_autoptr(GArray) totals = values_new();
    guint bars = 0;
    for (guint i = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        bars += bar->purpose == BAR_TRAINING;
        if (bar->purpose == BAR_TRAINING && bar->validation_seconds > 0)
            values_add(totals, bar->seconds + bar->validation_seconds);
    }
    if (totals->len * 2 > bars)
        timeline->epoch_total = quantile_of(totals, 0.5);
}

/* A bar of epochs around the steps times each epoch whole, with its validation. */
static void note_by_bar_of_epochs(const BarLog *log, Timeline *timeline) {
    g_autoptr(GArray) epochs = values_new();
    for (guint b = 0; b < log->bars->len; b++) {
        if (bar_at(log, b)->purpose == BAR_EPOCHS)
            values_add(epochs, bar_at(log, b)->usual_tick);
    }
    if (epochs->len == 0 || timeline->epoch_total > 0)
        return;
    double epoch = quantile_of(epochs, 0.5);
    double line = intervals_total_seconds(timeline->steps) / timeline->steps->len;
    double of_steps = timeline_epoch_seconds(timeline);
    if (epoch > fmax(line, of_steps) && !(epoch > MOST_BEYOND_STEPS * of_steps))
        timeline->epoch_total = epoch;
}

void bars_note_epoch_total(const BarLog *log, Timeline *timeline) {
    note_by_closing_frames(log, timeline);
    note_by_bar_of_epochs(log, timeline);
}
