/* Compares mean paces, since a starved loader lives in the spikes that a median would ignore. Only
 * what does not recur is set aside, as the next run need not have it. */
#include "analyzer/report/pace_change.h"

#include "analyzer/report/fields.h"

#include <glib.h>

enum {
    RECURRING = 3 /* pauses; one or two may be bad luck */
};

static const double LEAST_CHANGE = 0.03; /* two runs of one job differ this much anyway */
static const double PLAIN_CHANGE = 0.2;  /* with no margin: beyond the usual noise of one line */
static const double LEAST_ASIDE = 0.01;  /* of the training time; less moves no verdict */
static const double MOST = 0.5;          /* of a change, to account for it */

/* Time that falls in k of a run's parts has a relative error near 1 / sqrt(k). This lies between
 * two parts and three. */
static const double ONE_OFF_ERROR = 0.6;

typedef struct {
    double whole, usual; /* per step, with and without one-off pauses; or per item of throughput */
    double margin;       /* of `usual`, relative, at 95% */
    double aside;        /* the pauses' share of the wall time */
    double training;     /* the share that is neither start-up nor evaluation */
} Pace;

/* Student's t at 95%, for a mean over at most twelve parts of the run. */
static double errors_in_margin(const json_t *run) {
    static const double T[] = {12.7, 4.3, 3.2, 2.8, 2.6, 2.4, 2.4, 2.3, 2.3, 2.2};
    double freedom = tree_figure(run, "measurements") - 1;
    size_t rows = G_N_ELEMENTS(T);
    return freedom >= 1 ? T[(size_t)fmin(freedom, (double)rows) - 1] : NAN;
}

static bool is_one_off(const json_t *run, const json_t *row) {
    if (g_str_equal(tree_text(row, "part"), "unaccounted"))
        return tree_number(row, "error_per_step") >
               ONE_OFF_ERROR * fabs(tree_number(row, "seconds_per_step"));
    const json_t *findings = json_object_get(run, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (tree_number(finding, "pattern_number") == tree_number(row, "pattern_number"))
            return g_str_equal(tree_text(row, "part"), "stall") &&
                   !(tree_figure(finding, "count") >= RECURRING);
    }
    return false;
}

static Pace pace_of(const json_t *run) {
    double throughput = tree_figure(run, "mean_throughput");
    Pace pace = {.whole = isnan(throughput) ? tree_number(run, "mean_seconds") : 1 / throughput};
    double error = isnan(throughput)
                       ? tree_number(run, "mean_error")
                       : pace.whole * tree_figure(run, "throughput_error") / throughput;
    double error_of_rest = 0;
    const json_t *budget = json_object_get(run, "budget");
    for (size_t i = 0; i < json_array_size(budget); i++) {
        const json_t *row = json_array_get(budget, i);
        if (g_strv_contains((const char *[]){"startup", "evaluation", NULL},
                            tree_text(row, "part")))
            continue;
        pace.training += tree_number(row, "share");
        if (is_one_off(run, row)) {
            pace.aside += tree_number(row, "share");
        } else {
            error_of_rest = hypot(error_of_rest, tree_number(row, "error_per_step"));
        }
    }
    bool sets_aside = pace.aside >= LEAST_ASIDE * pace.training && pace.aside < pace.training;
    pace.aside = sets_aside ? pace.aside : 0;
    pace.usual = sets_aside ? pace.whole * (1 - pace.aside / pace.training) : pace.whole;
    pace.margin =
        errors_in_margin(run) * (sets_aside ? fmin(error, error_of_rest) : error) / pace.usual;
    return pace;
}

/* In logarithms, so that swapping the runs swaps the verdict. */
static const char *verdict_on(double ratio, Pace from, Pace to) {
    double margin = hypot(from.margin, to.margin);
    double least = isnan(margin) ? fmax(fmax(from.margin, to.margin), log1p(PLAIN_CHANGE))
                                 : fmax(margin, log1p(LEAST_CHANGE));
    if (!isfinite(log(ratio)))
        return "unknown";
    if (fabs(log(ratio)) > least)
        return ratio > 1 ? "slower" : "faster";
    return isnan(margin) ? "unknown" : "same";
}

static double batch_size(const json_t *run) {
    const char *text = tree_text(json_object_get(run, "settings"), "batch_size");
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

static const char *throughput_unit(const json_t *run) {
    return tree_text(json_object_get(run, "figures"), "throughput_unit");
}

static void add_timer(json_t *pace, const json_t *before, const json_t *after, double change) {
    double from = tree_figure(before, "timer_seconds");
    double to = tree_figure(after, "timer_seconds");
    double outside = 1 - (to - from) / change;
    tree_set_real(pace, "timer_before", from);
    tree_set_real(pace, "timer_after", to);
    tree_set_real(pace, "outside_timer_share", CLAMP(outside, 0, 1));
}

json_t *pace_change(const json_t *before, const json_t *after) {
    Pace from = pace_of(before);
    Pace to = pace_of(after);
    const char *unit = throughput_unit(after);
    bool alike = g_strcmp0(throughput_unit(before), unit) == 0 &&
                 (unit || g_strcmp0(tree_text(before, "unit"), tree_text(after, "unit")) == 0);
    double ratio = alike ? to.usual / from.usual : NAN;
    const char *verdict = verdict_on(ratio, from, to);
    bool clear = g_str_equal(verdict, "slower") || g_str_equal(verdict, "faster");
    double batches = unit ? 1 : batch_size(after) / batch_size(before);

    json_t *pace = json_pack("{s:s}", "verdict", verdict);
    tree_set_real(pace, "before", throughput_unit(before) ? NAN : from.usual);
    tree_set_real(pace, "after", unit ? NAN : to.usual);
    tree_set_real(pace, "ratio", ratio);
    tree_set_real(pace, "margin", ratio * hypot(from.margin, to.margin));
    add_timer(pace, before, after, clear ? to.usual - from.usual : NAN);
    tree_set_real(pace, "ratio_per_sample", batches != 1 ? ratio / batches : NAN);
    json_object_set_new(pace, "throughput",
                        unit && alike ? json_pack("{s:s, s:o, s:o}", "unit", unit, "before",
                                                  real_or_null(1 / from.usual), "after",
                                                  real_or_null(1 / to.usual))
                                      : json_null());
    tree_set_real(pace, "pauses_before", from.aside > 0 ? from.aside : NAN);
    tree_set_real(pace, "pauses_after", to.aside > 0 ? to.aside : NAN);
    tree_set_real(pace, "ratio_with_pauses",
                  alike && from.aside + to.aside > 0 ? to.whole / from.whole : NAN);
    return pace;
}

/* The share of the usual pace that findings took. */
static double lost_part(const json_t *run) {
    Pace pace = pace_of(run);
    return fmax(tree_number(run, "lost_share") - pace.aside, 0) / (pace.training - pace.aside);
}

bool pace_change_is_lost_time(const json_t *pace, const json_t *before, const json_t *after) {
    double ratio = tree_number(pace, "ratio");
    return (lost_part(after) * ratio - lost_part(before)) / (ratio - 1) >= MOST;
}
