/* A layout that changes half way is followed where the counter runs on through the change. */
#include "parsers/log/legs.h"

#include <math.h>

enum {
    /* Lines that may be lost between two layouts: a change is noticed only after a long silence. */
    MOST_LOST_LINES = 5000
};

static const Interval *first_of(const Timeline *timeline) {
    return &g_array_index(timeline->steps, Interval, 0);
}

static const Interval *last_of(const Timeline *timeline) {
    return &g_array_index(timeline->steps, Interval, timeline->steps->len - 1);
}

static bool precedes(const Timeline *early, const Timeline *late) {
    return last_of(early)->record < first_of(late)->record;
}

/* What to add to the later steps; -1 if they do not continue the earlier. */
static int64_t continuation(const Timeline *early, const Timeline *late) {
    const Interval *end = last_of(early);
    const Interval *start = first_of(late);
    if (early->unit != late->unit || early->unit == UNIT_LINE ||
        (early->basis == BASIS_THROUGHPUT) != (late->basis == BASIS_THROUGHPUT))
        return -1;
    double stride = ((double)end->step - first_of(early)->step) / MAX(early->steps->len - 1, 1);
    double lines = 3.0 + MIN(start->record - end->record, (uint32_t)MOST_LOST_LINES);
    if (start->step > end->step && start->step - end->step <= lines * stride)
        return 0;
    bool next_epoch = start->epoch == end->epoch + 1 && end->epoch != NO_EPOCH;
    bool same_epoch =
        start->epoch == end->epoch && end->epoch != NO_EPOCH && start->epoch_step > end->epoch_step;
    int64_t offset = next_epoch ? end->step : same_epoch ? end->step - end->epoch_step : -1;
    return offset + last_of(late)->step <= G_MAXINT32 ? offset : -1;
}

/* Appends `late` to `early`, whose description stands for both. */
static void splice(Timeline *early, Timeline *late, int64_t offset) {
    Interval *steps = (Interval *)late->steps->data;
    for (guint i = 0; i < late->steps->len; i++)
        steps[i].step += (int32_t)offset;
    steps[0].flags &= ~(uint32_t)STARTS_ATTEMPT;
    g_array_append_vals(early->steps, steps, late->steps->len);
    early->trust = MIN(early->trust, late->trust);
    early->totals_unsure |= late->totals_unsure;
    early->unused_lines += late->unused_lines;
    early->clock_kind = MIN(early->clock_kind, late->clock_kind);
}

/* Returns whether the other leg has been dealt with. */
static bool absorb(Leg *whole, Leg *other) {
    bool after = precedes(whole->timeline, other->timeline);
    Timeline *early = after ? whole->timeline : other->timeline;
    Timeline *late = after ? other->timeline : whole->timeline;
    int64_t offset = precedes(early, late) ? continuation(early, late) : -1;
    if (offset < 0)
        return false;
    splice(early, late, offset);
    whole->timeline = early;
    whole->records += other->records;
    other->timeline = late;
    return true;
}

static double weight_of(const Leg *leg, guint place) {
    const double page_or_best =
        4; /* the survey's order already weighs much that the size does not */
    return (place == 0 ? page_or_best : 1) *
           sqrt(intervals_total_seconds(leg->timeline->steps) * leg->timeline->steps->len);
}

Leg legs_join(GArray *legs) {
    Leg *all = (Leg *)legs->data;
    guint longest = 0;
    for (guint i = 1; i < legs->len; i++)
        longest = weight_of(&all[i], i) > weight_of(&all[longest], longest) ? i : longest;
    Leg whole = all[longest];
    g_array_remove_index(legs, longest);
    for (guint i = 0; i < legs->len;) {
        if (all[i].timeline->steps->len > 0 && !absorb(&whole, &all[i])) {
            i++;
            continue;
        }
        timeline_free(all[i].timeline);
        g_array_remove_index(legs, i);
        i = 0;
    }
    for (guint i = 0; i < legs->len; i++) {
        if (precedes(whole.timeline, all[i].timeline) || precedes(all[i].timeline, whole.timeline))
            whole.timeline->unused_lines += all[i].timeline->steps->len;
        timeline_free(all[i].timeline);
    }
    g_array_set_size(legs, 0);
    return whole;
}
