#include "analyzer/detect/budget.h"

static const double LEAST_SHARE = 0.01;

/* By batch means: the parts are long, so their scatter allows for autocorrelation. */
static Amount amount_of(const Account *account, const Account *steps) {
    double per_step = account_total(account) / account_total(steps);
    double squares = 0;
    int parts = 0;
    for (int i = 0; i < ACCOUNT_PARTS; i++) {
        squares += pow(account->part[i] - per_step * steps->part[i], 2);
        parts += steps->part[i] > 0;
    }
    return (Amount){account_total(account),
                    parts > 1 ? sqrt(squares * parts / (parts - 1)) / account_total(steps) : NAN};
}

/* The time in all steps without their spikes; the steps; and the spikes that found no owner. */
static void add_up_steps(const Series *series, Account *base, Account *steps, Account *unowned) {
    for (guint i = 0, s = 0; i < series->count; i++) {
        const Interval *interval = &series->at[i];
        const Spike *spike = series_spike_at(series, i, &s);
        double span = series_span(series, i);
        series_charge(series, base, i,
                      (interval->seconds - (spike ? spike->excess : 0)) / (double)interval->steps *
                          span);
        series_charge(series, steps, i, span);
        if (spike)
            series_charge(series, unowned, i, spike->left);
    }
}

static void add_evaluation_bars(Series *series) {
    const GArray *evaluations = series->timeline->evaluations;
    for (guint e = 0; e < evaluations->len; e++) {
        const Interval *evaluation = &g_array_index(evaluations, Interval, e);
        if (!(evaluation->flags & NESTED))
            series->evaluation.part[(uint64_t)e * ACCOUNT_PARTS / evaluations->len] +=
                evaluation->seconds;
    }
}

void budget_draw_up(Series *series, Diagnosis *diagnosis) {
    Account healthy = {0};
    Account steps = {0};
    Account unaccounted = {0};
    add_up_steps(series, &healthy, &steps, &unaccounted);
    account_add(&healthy, &series->from_pace, -1);
    add_evaluation_bars(series);
    series->startup.part[0] += series->timeline->startup_seconds;
    Account training = healthy;
    account_add(&training, &unaccounted, 1);
    double work = account_total(&series->startup) + account_total(&series->evaluation);
    for (guint p = 0; p < series->patterns->len; p++)
        account_add(&training, &((Pattern *)series->patterns->pdata[p])->lost, 1);
    double wall = account_total(&training) + work;
    for (guint p = series->patterns->len; p-- > 0;) {
        Pattern *pattern = series->patterns->pdata[p];
        Amount lost = amount_of(&pattern->lost, &steps);
        if (pattern_is(pattern, TRAIT_COSTLESS) || !isnan(pattern->share))
            continue;
        pattern->share = fmin(lost.seconds / wall, 1);
        pattern->figures.lost_seconds = lost.seconds;
        pattern->figures.lost_error = lost.error;
        pattern->figures.speedup =
            pattern->share < 0.999 && series->timeline->basis != BASIS_DATA_TIMER
                ? 1 / (1 - pattern->share)
                : NAN;
        if (!(pattern->share >= LEAST_SHARE)) {
            bool evaluates = g_strcmp0(pattern->figures.announced, "evaluation") == 0;
            account_add(evaluates ? &series->evaluation : &unaccounted, &pattern->lost, 1);
            g_ptr_array_remove_index(series->patterns, p);
        }
    }
    diagnosis->budget[PART_STARTUP] = (Amount){account_total(&series->startup), NAN};
    diagnosis->budget[PART_HEALTHY] = amount_of(&healthy, &steps);
    diagnosis->budget[PART_EVALUATION] = amount_of(&series->evaluation, &steps);
    diagnosis->budget[PART_UNACCOUNTED] = amount_of(&unaccounted, &steps);
    Amount mean = amount_of(&training, &steps);
    diagnosis->summary.wall_seconds = wall;
    diagnosis->summary.steps = account_total(&steps);
    diagnosis->summary.mean_seconds = mean.seconds / account_total(&steps);
    diagnosis->summary.mean_error = mean.error;
}
