/* Runs the detectors in order, closes the ledger, and places each pattern in the log. */
#include "analyzer/detect/diagnose.h"

#include "analyzer/detect/detectors.h"
#include "analyzer/detect/erratic.h"
#include "analyzer/detect/hardware.h"
#include "analyzer/detect/setting.h"
#include "analyzer/detect/sight.h"
#include "analyzer/detect/slack.h"
#include "analyzer/detect/summary.h"
#include "analyzer/detect/withhold.h"

enum {
    QUOTED_EACH_SIDE = 2 /* lines: enough to show the pace around a pattern's focus */
};

static void detect_patterns_of_pace(Series *series, Ledger *ledger, Diagnosis *diagnosis) {
    detect_announced(series, ledger);
    const Pattern *loader = detect_periodic(series, ledger);
    detect_boundary(series, ledger, loader);
    detect_diluted_wait(series, ledger);
    detect_warm_up(series, ledger);
    Pattern *ramp = detect_ramp(series);
    detect_level(series, ledger, diagnosis->stretches);
    if (ramp)
        charge_ramp(series, ledger, ramp);
    detect_data_wait(series, ledger, loader);
    detect_untimed(series, ledger);
    detect_hot_spot(series, ledger);
    detect_stalls(series, ledger);
    detect_uneven(series, ledger);
    detect_rank_straggler(series, ledger);
}

static void run_detectors(Series *series, Diagnosis *diagnosis) {
    detect_spikes(series);
    g_autoptr(Ledger) ledger = ledger_open(series);
    if (series->timeline->basis !=
        BASIS_ETA) /* an ETA is smoothed in some way that we cannot know */
        detect_patterns_of_pace(series, ledger, diagnosis);
    detect_hang(series, ledger);
    detect_messages(series);
    ledger_close(ledger, diagnosis->budget, &diagnosis->summary);
}

static void locate(const Series *series, const Run *run, Pattern *pattern) {
    Figures *figures = &pattern->figures;
    const Interval *first = &series->at[pattern->first];
    if (isnan(figures->first_step))
        figures->first_step = (double)interval_first_step(first);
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

/* Samples and stacks show a cost that is in every step, so it comes out of the healthy time. A line
 * of the user's own may be needed, or be waiting for the GPU, and keeps its share alone. */
static void price_by_samples(Pattern *pattern, Amount *healthy, double wall) {
    bool is_loss =
        pattern->kind == PATTERN_CPU_BOUND ||
        (pattern->kind == PATTERN_HOT_SPOT && g_strcmp0(pattern->figures.hot_part, "own") != 0);
    if (pattern->from_log || !is_loss)
        return;
    pattern->share = pattern->lost_share = fmin(pattern->share, healthy->share);
    pattern->figures.lost_seconds = pattern->share * wall;
    healthy->share -= pattern->share;
    healthy->seconds = healthy->share * wall;
}

static int costliest_first(gconstpointer left, gconstpointer right) {
    const Pattern *a = *(Pattern *const *)left;
    const Pattern *b = *(Pattern *const *)right;
    double shares[2] = {isnan(a->share) ? 0 : a->share, isnan(b->share) ? 0 : b->share};
    return (shares[0] < shares[1]) - (shares[0] > shares[1]);
}

/* How busy the CPUs are says nothing without how long the job waits for them. */
static double telling_samples(const Figures *summary) {
    return summary->gpu_samples + summary->io_samples +
           (isnan(summary->cpu_wait) ? 0 : summary->host_samples);
}

Diagnosis *diagnose(const Run *run) {
    Diagnosis *diagnosis = g_new0(Diagnosis, 1);
    diagnosis->summary = figures_unknown();
    diagnosis->patterns = patterns_new();
    diagnosis->quoted = g_array_new(FALSE, FALSE, sizeof(QuoteNeed));
    diagnosis->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    if (run_has_steps(run))
        summarise_reading(run, &diagnosis->summary);
    g_autoptr(Series) series =
        run_has_steps(run)
            ? series_new(run->timeline, facts_integer(run->facts, "workers"), diagnosis->patterns)
            : NULL;
    double work_share = 0;
    if (series) {
        run_detectors(series, diagnosis);
        summarise_series(series, &diagnosis->summary);
        erratic_note(series, diagnosis->budget, &diagnosis->summary);
        slack_note(series, diagnosis->budget, &diagnosis->summary);
        sight_measure(series, run_detectors, &diagnosis->summary);
        need_quotes(diagnosis, series, NULL);
        for (guint p = 0; p < diagnosis->patterns->len; p++) {
            locate(series, run, diagnosis->patterns->pdata[p]);
            need_quotes(diagnosis, series, diagnosis->patterns->pdata[p]);
        }
        work_share =
            diagnosis->budget[PART_STARTUP].share + diagnosis->budget[PART_EVALUATION].share;
    }
    detect_hardware(run, diagnosis->patterns, work_share, &diagnosis->summary);
    for (guint p = 0; series && p < diagnosis->patterns->len; p++)
        price_by_samples(diagnosis->patterns->pdata[p], &diagnosis->budget[PART_HEALTHY],
                         diagnosis->summary.wall_seconds);
    setting_note(run, diagnosis);
    diagnosis->is_enough = series ? series->count >= FEW_INTERVALS && !diagnosis->summary.doubt
                                  : telling_samples(&diagnosis->summary) >= FEW_INTERVALS;
    g_ptr_array_sort(diagnosis->patterns, costliest_first);
    diagnosis->charts =
        charts_make(run, series, diagnosis->patterns, diagnosis->summary.wall_seconds);
    if (series)
        withhold_unsupported(run, diagnosis);
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
    if (diagnosis) {
        g_array_unref(diagnosis->stretches);
        g_array_unref(diagnosis->charts);
        g_array_unref(diagnosis->quoted);
        g_ptr_array_unref(diagnosis->patterns);
        g_free(diagnosis);
    }
}
