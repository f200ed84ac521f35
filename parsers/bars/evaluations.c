/* Places each evaluation after the last step that came before it. */
#include "parsers/bars/evaluations.h"

static int mark_by_record(gconstpointer left, gconstpointer right) {
    const Mark *a = left;
    const Mark *b = right;
    return (a->record > b->record) - (a->record < b->record);
}

/* Keras times an epoch with its validation, and that is the figure that its users know. */
static void note_epoch_total(const BarLog *log, Timeline *timeline) {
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

/* Where the steps name no epoch, a bar of epochs around them still times those. */
static void note_epoch_by_bar(const BarLog *log, Timeline *timeline) {
    Mean epoch = {0};
    for (guint i = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        if (bar->purpose == BAR_EPOCHS && bar->count > 0)
            mean_add(&epoch, bar->seconds / bar->count, bar->count);
    }
    double line = intervals_total_seconds(timeline->steps) / timeline->steps->len;
    if (mean_of(epoch) > line && timeline->epoch_total == 0 &&
        isnan(timeline_epoch_seconds(timeline)))
        timeline->epoch_total = mean_of(epoch);
}

void bars_add_evaluations(const BarLog *log, Timeline *timeline) {
    const Interval *steps = (const Interval *)timeline->steps->data;
    guint next = 0;
    for (guint i = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        bool evaluates = bar->purpose == BAR_EVALUATION;
        if (!evaluates && bar->validation_seconds == 0)
            continue;
        uint32_t record = evaluates ? bar->first_record : bar->last_record;
        while (next < timeline->steps->len && steps[next].record <= record)
            next++;
        if (next == 0)
            continue; /* a sanity check before training */
        bool nested = next < timeline->steps->len && !(steps[next].flags & OWN_CLOCK);
        Interval evaluation = {.clock = NAN,
                               .step = steps[next - 1].step,
                               .steps = evaluates ? bar->count : 1,
                               .epoch = steps[next - 1].epoch,
                               .record = record,
                               .seconds =
                                   (float)(evaluates ? bar->seconds : bar->validation_seconds),
                               .data_seconds = NAN,
                               .timer = NAN,
                               .flags = nested ? NESTED : 0};
        Mark mark = {
            g_intern_static_string("evaluation"), record, bar->line, NAN, false, false, false};
        g_array_append_val(timeline->evaluations, evaluation);
        if (evaluates)
            g_array_append_val(timeline->marks, mark);
    }
    g_array_sort(timeline->marks, mark_by_record);
    note_epoch_total(log, timeline);
    note_epoch_by_bar(log, timeline);
}
