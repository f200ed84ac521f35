/* Learns how a counter runs from its first few thousand values. */
#include "parsers/model/values.h"
#include "parsers/timing/counter.h"

enum {
    LEAST_ALTERNATIONS = 4, /* fewer changes of the total are restarts with other settings */
    LEAST_TURNS_TO_RUN_ON =
        3, /* a paste may show fewer epochs' ends with its counter rising by chance */
    LEAST_FALSE_STARTS = 3,  /* a job may well be resumed once or twice */
    LEAST_OFFSET_STRIDE = 5, /* 19, 39, 59 count from 0; 1, 3, 5 need not */
};

static const double OFTEN_SHORT = 1.0 / 3; /* of its falls; a job finishes more epochs than that */
static const double EVEN_SHARE = 0.97;
static const double SURE_LENGTH = 0.1; /* the share of an epoch that may pass after its last line */

static double side_total(const Count *counts, guint count) {
    double totals[2] = {NAN, NAN};
    double last = NAN;
    guint changes = 0;
    for (guint i = 0; i < count; i++) {
        double total = counts[i].total;
        if (total == last || isnan(total))
            continue;
        bool is_second = !isnan(last);
        totals[is_second] = isnan(totals[is_second]) ? total : totals[is_second];
        changes = total == totals[0] || total == totals[1] ? changes + is_second : 0;
        last = total;
    }
    return changes >= LEAST_ALTERNATIONS ? fmin(totals[0], totals[1]) : NAN;
}

static double to_two_digits(double value) {
    double unit = pow(10, fmax(floor(log10(value)) - 1, 0));
    return round(value / unit) * unit;
}

/* Rounded values give the stride only by their mean. */
static double usual_stride(const Count *counts, guint count) {
    g_autoptr(GArray) exact = values_new();
    Mean rounded = {0};
    for (guint i = 1; i < count; i++) {
        double advance = counts[i].step - counts[i - 1].step;
        if (counts[i].quantum > 1 && advance >= 0)
            mean_add(&rounded, advance, 1);
        else if (advance > 0)
            values_add(exact, advance);
    }
    double stride = exact->len >= 2 || !(mean_of(rounded) > 0) ? quantile_of(exact, 0.5)
                                                               : to_two_digits(mean_of(rounded));
    return stride >= 1 ? stride : 1;
}

static bool is_evenly_spaced(const Count *counts, guint count, double stride) {
    guint rounded = 0;
    guint agreeing = 0;
    double exact = counts[0].step;
    for (guint i = 1; i < count; i++) {
        bool agrees = fabs(exact + stride - counts[i].step) <= counts[i].quantum / 2;
        exact = agrees ? exact + stride : counts[i].step;
        rounded += counts[i].quantum > 1;
        agreeing += counts[i].quantum > 1 && agrees;
    }
    return agreeing >= EVEN_SHARE * rounded;
}

static bool often_falls_short(const Count *counts, guint count, double peak) {
    Mean is_short = {0};
    for (guint i = 1; i < count; i++) {
        if (counts[i].step < counts[i - 1].step)
            mean_add(&is_short, counts[i - 1].step < (1 - SURE_LENGTH) * peak, 1);
    }
    return mean_of(is_short) > OFTEN_SHORT;
}

static void study_epochs(CounterPlan *plan, const Count *counts, guint count) {
    g_autoptr(GArray) peaks = values_new();
    g_autoptr(GArray) troughs = values_new();
    g_autoptr(GArray) totals = values_new();
    guint turns = 0; /* of the epoch, with the counter rising */
    double last_peak = NAN;
    double highest = 0;
    for (guint i = 1; i < count; i++) {
        const Count *before = &counts[i - 1];
        bool new_epoch =
            counts[i].epoch > before->epoch || (isnan(before->epoch) && !isnan(counts[i].epoch));
        plan->has_epochs |= new_epoch;
        highest = fmax(highest, counts[i].step);
        bool may_rise = counts[i].step > before->step ||
                        (counts[i].step == before->step && counts[i].quantum > 1);
        turns += new_epoch && may_rise;
        if (may_rise || (!new_epoch && counts[i].step == before->step))
            continue;
        if (new_epoch || before->step == last_peak ||
            before->step + plan->stride >= before->total) {
            values_add(peaks, before->step + plan->zero_based);
            values_add(totals, before->total);
            values_add(troughs, counts[i].step);
        }
        last_peak = before->step;
    }
    /* Lines that are rarer than epochs may rise across them by chance. */
    bool falls_often = peaks->len >= (totals->len > 1 ? turns / 4 : turns);
    plan->peak = quantile_of(peaks, 0.5);
    /* A bare counter shows no epochs if the job gets past their end, or often stops short of it.
     */
    bool only_restarts = !plan->has_epochs && isnan(counts[0].total) &&
                         (highest > 2 * plan->peak || often_falls_short(counts, count, plan->peak));
    plan->resets = peaks->len > 0 && !only_restarts && (falls_often || counts[count - 1].hearsay);
    plan->runs_on = !plan->resets && turns >= LEAST_TURNS_TO_RUN_ON;
    plan->has_epochs |= plan->resets;
    plan->trough = quantile_of(troughs, 0.5);
    double total = quantile_of(totals, 0.5);
    bool once_an_epoch = peaks->len + 1 == count;
    bool reached = total >= plan->peak - 1 &&
                   (peaks->len < 2 || once_an_epoch || total <= plan->peak + 2 * plan->stride);
    if (plan->resets)
        plan->epoch_length = reached                                        ? total
                             : plan->stride - 1 <= SURE_LENGTH * plan->peak ? plan->peak
                                                                            : 0;
}

/* Lines that come every k steps of the whole run open each epoch at another step, and what is
 * missing from k there is the epoch's length. Returns 0 if they do not. */
static double length_by_stride(const CounterPlan *plan, const Count *counts, guint count) {
    g_autoptr(GArray) lengths = values_new();
    guint elsewhere = 0;
    for (guint i = 1; i < count; i++) {
        if (counts[i].epoch == counts[i - 1].epoch + 1 && isnan(counts[i].total)) {
            values_add(lengths, counts[i - 1].step + plan->stride - counts[i].step);
            elsewhere += counts[i].step != plan->trough;
        }
    }
    bool agree = quantile_of(lengths, 0.25) == quantile_of(lengths, 0.75);
    return lengths->len >= LEAST_TURNS_TO_RUN_ON && elsewhere * 3 > lengths->len && agree
               ? quantile_of(lengths, 0.5)
               : 0;
}

static bool wraps_at_total(const CounterPlan *plan, const Count *counts, guint count) {
    Mean closes = {0};
    for (guint i = 1; i < count; i++) {
        if (counts[i].step == 0 && !counts[i].hearsay)
            mean_add(&closes,
                     counts[i].epoch == counts[i - 1].epoch &&
                         counts[i - 1].step + plan->stride == counts[i].total,
                     1);
    }
    return counts[0].step > 0 && mean_of(closes) > 0.5;
}

static bool has_false_starts(const CounterPlan *plan, const Count *counts, guint count) {
    guint starts = 0;
    for (guint i = 1; i < count; i++)
        starts += counts[i].restarts != counts[i - 1].restarts &&
                  counter_moves_on(plan, &counts[i - 1], &counts[i]);
    return starts >= LEAST_FALSE_STARTS && starts * 2 >= count;
}

/* Returns how many are left. */
static guint keep_one_job(Tangle tangle, Count *counts, guint count) {
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        if (tangle_admits(&tangle, counts[i].step))
            counts[kept++] = counts[i];
    }
    return kept;
}

CounterPlan counter_study(const Count *all, guint all_count, bool may_reset) {
    CounterPlan plan = {
        .stride = 1, .peak = NAN, .side_total = all_count > 0 ? side_total(all, all_count) : NAN};
    g_autofree Count *counts = g_new(Count, all_count + 1);
    guint count = 0;
    for (guint i = 0; i < all_count; i++) {
        if (!isnan(all[i].step) && all[i].total != plan.side_total)
            counts[count++] = all[i];
        plan.has_epochs |= !all[i].hearsay && !isnan(all[i].epoch);
    }
    plan.has_counter = count * 2 > all_count || (count > 0 && !isnan(plan.side_total));
    if (!plan.has_counter) {
        plan.has_epochs |= all_count > 0 && !isnan(all[all_count - 1].epoch);
        plan.false_starts = has_false_starts(&plan, all, all_count);
        return plan;
    }
    plan.tangle = tangle_study(counts, count);
    count = keep_one_job(plan.tangle, counts, count);
    plan.stride = usual_stride(counts, count);
    plan.evenly_spaced = is_evenly_spaced(counts, count, plan.stride);
    guint one_short = 0;
    for (guint i = 0; i < count; i++) {
        plan.zero_based |= counts[i].step == 0;
        one_short += fmod(counts[i].step + 1, plan.stride) == 0;
    }
    plan.zero_based |= plan.stride >= LEAST_OFFSET_STRIDE && one_short == count;
    plan.wraps = wraps_at_total(&plan, counts, count);
    if (may_reset)
        study_epochs(&plan, counts, count);
    plan.sure_length = plan.resets ? length_by_stride(&plan, counts, count) : 0;
    plan.epoch_length = plan.sure_length > 0 ? plan.sure_length : plan.epoch_length;
    plan.false_starts = has_false_starts(&plan, counts, count);
    return plan;
}
