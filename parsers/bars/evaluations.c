/* Places each evaluation after the last step that came before it. */
#include "parsers/bars/evaluations.h"

static int mark_by_record(gconstpointer left, gconstpointer right) {
    const Mark *a = left;
    const Mark *b = right;
    return (a->record > b->record) - (a->record < b->record);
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
}
