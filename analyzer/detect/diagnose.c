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

static void summarise(const Series *series, Figures *summary) {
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
    summary->basis = basis_name(timeline->basis);
    summary->median_seconds = median;
    summary->step_seconds =
        timeline->unit == UNIT_STEP && timeline->basis != BASIS_DATA_TIMER ? median : NAN;
    summary->timer_seconds = mean_of(timer);
    summary->measurements = series->count;
    summary->first_step = (double)series->at[0].step - series->at[0].steps + 1;
    summary->last_step = series->at[series->count - 1].step;
    summary->epochs = epochs ? (double)epochs : NAN;
    summary->attempts = series->attempts->len;
    summary->stride = series->stride;
    summary->ranks = timeline->ranks->len > 1 ? (double)timeline->ranks->len : NAN;
    summary->sampled = series->sampled;
    summary->has_data_time = has_data;
}

static void locate(const Series *series, const Run *run, Pattern *pattern) {
    Figures *figures = &pattern->figures;
    const Interval *first = &series->at[pattern->first];
    if (isnan(figures->first_step))
        figures->first_step = (double)first->step - first->steps + 1;
    bool speeds_up = figures->speeds_up; /* then the new pace is what follows */
    figures->last_step = series->at[speeds_up ? series->count - 1 : pattern->last].step;
    const Interval *focus = &series->at[pattern->focus];
    if (focus->epoch != NO_EPOCH && focus->epoch_step != focus->step) {
        figures->epoch = focus->epoch;
        figures->epoch_step =
            fmax(focus->epoch_step - (pattern->kind == PATTERN_SHIFT ? focus->steps - 1 : 0), 0);
    }
    figures->ratio = figures->slow_pace / figures->healthy_pace;
    figures->workers = series->workers >= 0 ? (double)series->workers : NAN;
    int accumulation = facts_integer(run->facts, "accumulation");
    figures->accumulation = accumulation > 1 ? (double)accumulation : NAN;
}

static void need_quotes(Diagnosis *diagnosis, const Series *series, const Pattern *pattern) {
    if (pattern && pattern->kind == PATTERN_STRAGGLER)
        return; /* the lines are another rank's */
    guint focus = pattern ? pattern->focus : series->count / 2;
    guint reach = !pattern ? 1 : pattern->kind == PATTERN_MESSAGE ? 0 : QUOTED_EACH_SIDE;
    if (pattern && pattern->record)
        g_array_append_vals(diagnosis->quoted, &(QuoteNeed){pattern, pattern->record}, 1);
    for (guint k = 0; k <= 2 * reach; k++) {
        bool spread = pattern && pattern->kind == PATTERN_DRIFT;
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
    diagnosis->summary = figures_unknown();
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
        summarise(series, &diagnosis->summary);
        need_quotes(diagnosis, series, NULL);
        for (guint p = 0; p < diagnosis->patterns->len; p++) {
            locate(series, run, diagnosis->patterns->pdata[p]);
            need_quotes(diagnosis, series, diagnosis->patterns->pdata[p]);
        }
        work_share =
            (diagnosis->budget[PART_STARTUP].seconds + diagnosis->budget[PART_EVALUATION].seconds) /
            diagnosis->summary.wall_seconds;
    }
    detect_hardware(run, diagnosis->patterns, work_share, &diagnosis->summary);
    diagnosis->is_enough =
        series ? series->count >= FEW_INTERVALS
               : diagnosis->summary.gpu_samples + diagnosis->summary.io_samples >= FEW_INTERVALS;
    g_ptr_array_sort(diagnosis->patterns, costliest_first);
    diagnosis->charts = charts_make(run, series, diagnosis->patterns);
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
    if (diagnosis) {
        g_array_unref(diagnosis->charts);
        g_array_unref(diagnosis->quoted);
        g_ptr_array_unref(diagnosis->patterns);
        g_free(diagnosis);
    }
}
