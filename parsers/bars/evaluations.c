/* Places each evaluation after the last step that came before it. */
#include "parsers/bars/evaluations.h"

static int mark_by_record(gconstpointer left, gconstpointer right) {
    const Mark *a = left;
    const Mark *b = right;
    return (a->record > b->record) - (a->record < b->record);
}

void bars_add_evaluations(const BarLog *log, Timeline *timeline) {
    Interval *steps = (Interval *)timeline->steps->data;
    guint next = 0;
    uint32_t running_until = 0; /* the last record of the training bars that have begun */
    for (guint i = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        if (bar->purpose == BAR_TRAINING)
            running_until = MAX(running_until, bar->last_record);
        bool evaluates = bar->purpose == BAR_EVALUATION;
        if (!evaluates && bar->validation_seconds == 0)
            continue;
        uint32_t record = evaluates ? bar->first_record : bar->last_record;
        while (next < timeline->steps->len && steps[next].record <= record)
            next++;
        /* The clock of a bar that has opened runs already, though it has yet to draw a step. */
        if (evaluates && next < timeline->steps->len && steps[next].record <= running_until)
            steps[next].flags &= ~(uint32_t)OWN_CLOCK;
        bool nested = next < timeline->steps->len && !(steps[next].flags & OWN_CLOCK);
        if (next == 0 && !(nested && bar->last_record < running_until))
            continue; /* a sanity check before training */
        const Interval *before = &steps[MAX(next, 1) - 1];
        Interval evaluation = {.clock = NAN,
                               .step = before->step,
                               .steps = evaluates ? bar->count : 1,
                               .epoch = before->epoch,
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
}
