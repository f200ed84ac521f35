#include "analyzer/detect/diagnose.h"

#include "analyzer/detect/budget.h"
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/hardware.h"

enum {
    QUOTED_EACH_SIDE = 2
};

const char *budget_part_name(BudgetPart part) {
    static const char *const names[PART_COUNT] = {"startup", "healthy", "evaluation",
                                                  "unaccounted"};
    return names[part];
}

/* A bar merges fast steps, so a short period can put a wait into most of its frames. */
static void separate_spikes(Series *series) {
    detect_spikes(series);
    if (series->dips < MAX(series->count / 25, FEW_INTERVALS))
        return;
    detect_spikes_above_floor(series);
    if (!detect_loader_rhythm(series))
        detect_spikes(series);
}

static void run_detectors(Series *series) {
    separate_spikes(series);
    detect_announced(series);
    Pattern *loader = detect_periodic(series);
    detect_boundary(series, loader);
    detect_warm_up(series);
    detect_ramp(series);
    detect_level(series);
    detect_data_wait(series, loader);
    detect_untimed(series);
    detect_stalls(series);
    detect_rank_straggler(series);
    detect_messages(series);
}

/* A histogram of the paces' leading bits finds the middle bin; only that bin is then searched. */
static double median_pace(const Series *series) {
    enum {
        SHIFT = 19,
        BINS = 1 << (32 - SHIFT)
    };
    g_autofree guint *counts = g_new0(guint, BINS);
    g_autoptr(GArray) middle = values_new();
    union {
        float pace;
        uint32_t bits;
    } value;
    for (guint i = 0; i < series->count; i++) {
        value.pace = (float)interval_pace(&series->at[i]);
        counts[value.bits >> SHIFT]++;
    }
    guint bin = 0;
    guint rank = (series->count - 1) / 2;
    for (; rank >= counts[bin]; bin++)
        rank -= counts[bin];
    for (guint i = 0; i < series->count; i++) {
        value.pace = (float)interval_pace(&series->at[i]);
        if (value.bits >> SHIFT == bin)
            values_add(middle, value.pace);
    }
    return quantile_of(middle, middle->len > 1 ? (double)rank / (middle->len - 1) : 0);
}

static void summarise(const Series *series, json_t *summary) {
    const Timeline *timeline = series->timeline;
    guint epochs = 0;
    Mean timer = {0};
    bool has_data = false;
    for (guint i = 0; i < series->count; i++) {
        const Interval *interval = &series->at[i];
        epochs += interval->epoch != NO_EPOCH && (i == 0 || interval->flags & STARTS_EPOCH);
        mean_add(&timer, interval->timer, interval->steps);
        has_data |= !isnan(interval->data_seconds);
    }
    double median = median_pace(series);
    figure_set_text(summary, "basis", basis_name(timeline->basis));
    figure_set(summary, "median_seconds", median);
    figure_set(summary, "step_seconds",
               timeline->unit == UNIT_STEP && timeline->basis != BASIS_DATA_TIMER ? median : NAN);
    figure_set(summary, "timer_seconds", mean_of(timer));
    figure_set_count(summary, "measurements", series->count);
    figure_set_count(summary, "first_step", (double)series->at[0].step - series->at[0].steps + 1);
    figure_set_count(summary, "last_step", series->at[series->count - 1].step);
    figure_set_count(summary, "epochs", epochs ? (double)epochs : NAN);
    figure_set_count(summary, "attempts", series->attempts->len);
    figure_set_count(summary, "stride", series->stride);
    figure_set_count(summary, "ranks",
                     timeline->ranks->len > 1 ? (double)timeline->ranks->len : NAN);
    figure_set_flag(summary, "sampled", series->sampled);
    figure_set_flag(summary, "has_data_time", has_data);
}

static void locate(const Series *series, const Run *run, Pattern *pattern) {
    json_t *figures = pattern->figures;
    const Interval *first = &series->at[pattern->first];
    if (!json_object_get(figures, "first_step"))
        figure_set_count(figures, "first_step", (double)first->step - first->steps + 1);
    bool speeds_up = json_object_get(figures, "speeds_up"); /* then the new pace is what follows */
    figure_set_count(figures, "last_step",
                     series->at[speeds_up ? series->count - 1 : pattern->last].step);
    const Interval *focus = &series->at[pattern->focus];
    if (focus->epoch != NO_EPOCH && focus->epoch_step != focus->step) {
        figure_set_count(figures, "epoch", focus->epoch);
        figure_set_count(
            figures, "epoch_step",
            fmax(focus->epoch_step - (g_str_equal(pattern->name, "shift") ? focus->steps - 1 : 0),
                 0));
    }
    figure_set(figures, "ratio",
               figure_get(figures, "slow_pace") / figure_get(figures, "healthy_pace"));
    figure_set_count(figures, "workers", series->workers >= 0 ? (double)series->workers : NAN);
    int accumulation = facts_integer(run->facts, "accumulation");
    figure_set_count(figures, "accumulation", accumulation > 1 ? (double)accumulation : NAN);
}

static void need_quotes(Diagnosis *diagnosis, const Series *series, const Pattern *pattern) {
    if (pattern && g_str_equal(pattern->name, "straggler"))
        return; /* the lines are another rank's */
    guint focus = pattern ? pattern->focus : series->count / 2;
    guint reach = !pattern ? 1 : g_str_equal(pattern->name, "message") ? 0 : QUOTED_EACH_SIDE;
    if (pattern && pattern->record)
        g_array_append_vals(diagnosis->quoted, &(QuoteNeed){pattern, pattern->record}, 1);
    for (guint k = 0; k <= 2 * reach; k++) {
        bool spread = pattern && g_str_equal(pattern->name, "drift");
        guint i = spread ? pattern->first + (guint)((uint64_t)(pattern->last - pattern->first) *
                                                    (2 * k + 1) / (4 * reach + 1))
                         : focus + k - reach;
        if (i < series->count)
            g_array_append_vals(diagnosis->quoted, &(QuoteNeed){pattern, series->at[i].record}, 1);
    }
}

static int costliest_first(gconstpointer left, gconstpointer right) {
    const Pattern *a = *(Pattern *const *)left;
    const Pattern *b = *(Pattern *const *)right;
    double shares[2] = {isnan(a->share) ? 0 : a->share, isnan(b->share) ? 0 : b->share};
    return (shares[0] < shares[1]) - (shares[0] > shares[1]);
}

Diagnosis *diagnose(const Run *run) {
    Diagnosis *diagnosis = g_new0(Diagnosis, 1);
    diagnosis->summary = json_object();
    diagnosis->patterns = patterns_new();
    diagnosis->quoted = g_array_new(FALSE, FALSE, sizeof(QuoteNeed));
    g_autoptr(Series) series =
        run_has_steps(run)
            ? series_new(run->timeline, facts_integer(run->facts, "workers"), diagnosis->patterns)
            : NULL;
    double work_share = 0;
    if (series) {
        run_detectors(series);
        budget_draw_up(series, diagnosis);
        summarise(series, diagnosis->summary);
        need_quotes(diagnosis, series, NULL);
        for (guint p = 0; p < diagnosis->patterns->len; p++) {
            locate(series, run, diagnosis->patterns->pdata[p]);
            need_quotes(diagnosis, series, diagnosis->patterns->pdata[p]);
        }
        work_share =
            (diagnosis->budget[PART_STARTUP].seconds + diagnosis->budget[PART_EVALUATION].seconds) /
            figure_get(diagnosis->summary, "wall_seconds");
    }
    detect_hardware(run, diagnosis->patterns, work_share, diagnosis->summary);
    diagnosis->is_enough =
        series ? series->count >= FEW_INTERVALS
               : run->telemetry->gpu->len + run->telemetry->io->len >= FEW_INTERVALS;
    g_ptr_array_sort(diagnosis->patterns, costliest_first);
    diagnosis->charts = charts_make(run, series, diagnosis->patterns);
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
    if (diagnosis) {
        json_decref(diagnosis->summary);
        g_array_unref(diagnosis->charts);
        g_array_unref(diagnosis->quoted);
        g_ptr_array_unref(diagnosis->patterns);
        g_free(diagnosis);
    }
}
