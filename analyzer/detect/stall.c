/* Long pauses that follow no rhythm. */
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/spike_set.h"

enum {
    SEVERAL = 3,
    COARSE_STEPS = 50,
    LONGEST_ROUTINE = 20, /* lines; a rarer one has too few stalls to scale */
    MANY = 8              /* stalls: enough to speak of their rate, and of a trend in it */
};

static const double LEAST_STEPS_LOST = 12; /* in one pause; heavy-tailed noise stays below */
static const double LEAST_EPOCHS_LOST = 2; /* an epoch with validation may take twice as long */
static const double LEAST_RATIO = 2;       /* a long interval gains those steps by mere wander */
static const double LEAST_DEVIATIONS = 8;  /* beyond the tails of real step times */
static const double SURE_RATIO = 24;       /* a stall, however noisy the run */

/* Many lesser spikes together cost what one stall does. */
static const double FREQUENT_RATIO = 3, FREQUENT_DEVIATIONS = 6, FREQUENT_SHARE = 0.07;
static const double COARSE_SHARE = 0.06;
static const double SEVERAL_SHARE = 0.3; /* for as few as a short log holds */

static const double IN_STEP = 0.85; /* of the gaps; chance gives a half at most */

static const double NOTABLE = 0.25; /* of the worst: a smaller one does not date the trouble */

/* Of the stalls, in the run's first third: twice and half of an even spread. */
static const double THINNING_OUT = 2.0 / 3, GROWING = 1.0 / 6;

/* By what is left of it. */
static double ratio_of(const Series *series, const Ledger *ledger, const Spike *spike) {
    guint i = spike->index;
    return 1 + ledger_left(ledger, spike) /
                   (series->pace[i] * series_ramp(series, i) * (float)series->at[i].steps);
}

static bool is_long(const Series *series, const Spike *spike, double ratio) {
    double lost = (ratio - 1) * series->at[spike->index].steps;
    double deviations = series->count < FEW_INTERVALS ? 0 : LEAST_DEVIATIONS;
    return lost >= (series->timeline->unit == UNIT_EPOCH ? LEAST_EPOCHS_LOST : LEAST_STEPS_LOST) &&
           ratio >= fmax(LEAST_RATIO, fmin(exp(deviations * series->noise), SURE_RATIO));
}

/* One that holds an epoch's end may hold its validation too. */
static bool is_coarse(const Series *series, const Spike *spike) {
    const Interval *interval = &series->at[spike->index];
    bool is_many = interval->steps >= COARSE_STEPS || series->timeline->unit == UNIT_EPOCH;
    return is_many && !(series->heard[spike->index] & HEARD_EVALUATION) &&
           (!(interval->flags & STARTS_EPOCH) || interval->flags & OWN_CLOCK);
}

/* The ratio from which lesser spikes count, or INFINITY if they are too few or cost too little. */
static double frequent_ratio(const Series *series, const Ledger *ledger) {
    double least = fmax(FREQUENT_RATIO, exp(FREQUENT_DEVIATIONS * series->noise));
    double lost = 0;
    guint count = 0;
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        if (ratio_of(series, ledger, spike) >= least) {
            lost += ledger_left(ledger, spike);
            count++;
        }
    }
    double share = lost / intervals_total_seconds(series->timeline->steps);
    bool frequent = share >= (count >= MANY      ? FREQUENT_SHARE
                              : count >= SEVERAL ? SEVERAL_SHARE
                                                 : 1);
    return frequent ? least : INFINITY;
}

/* The mean of so many steps hardly varies, so there a much smaller ratio is plain. */
static double coarse_ratio(const Series *series, const Ledger *ledger) {
    double least = exp(LEAST_DEVIATIONS * series->noise);
    double lost = 0;
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        if (is_coarse(series, spike) && ratio_of(series, ledger, spike) >= least)
            lost += ledger_left(ledger, spike);
    }
    return series->count >= FEW_INTERVALS &&
                   lost >= COARSE_SHARE * intervals_total_seconds(series->timeline->steps)
               ? least
               : INFINITY;
}

static SpikeSet find_stalls(const Series *series, const Ledger *ledger) {
    double frequent = frequent_ratio(series, ledger);
    double coarse = coarse_ratio(series, ledger);
    SpikeSet stalls = spike_set_empty(series);
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        double ratio = ratio_of(series, ledger, spike);
        if (ratio >= frequent || is_long(series, spike, ratio) ||
            (ratio >= coarse && is_coarse(series, spike)))
            spike_set_add(&stalls, spike);
    }
    return stalls;
}

static void note_lines(const Series *series, const Ledger *ledger, Pattern *pattern,
                       const Spike *worst) {
    uint8_t heard = series->heard[worst->index];
    const Mark *mark = series_mark_in(series, worst->index, NULL);
    if (!mark && heard & HEARD_CHECKPOINT && ledger_is_untouched(ledger, worst))
        mark = series_mark_in(series, worst->index, "checkpoint");
    if (mark) {
        pattern_cite(pattern, mark->record, mark->line);
        pattern->figures.announced = mark->name;
    }
    pattern->figures.after_evaluation = heard & HEARD_EVALUATION;
}

static Pattern *describe(const SpikeSet *stalls, const Ledger *ledger) {
    const Series *series = stalls->series;
    guint count = spike_set_count(stalls);
    const Spike *worst = spike_set_at(stalls, 0);
    guint early = 0;
    for (guint m = 0; m < count; m++) {
        const Spike *spike = spike_set_at(stalls, m);
        worst = ledger_left(ledger, spike) > ledger_left(ledger, worst) ? spike : worst;
        early += spike->index < series->count / 3;
    }
    double longest = ledger_left(ledger, worst);
    guint first = 0;
    while (ledger_left(ledger, spike_set_at(stalls, first)) < NOTABLE * longest)
        first++;
    Pattern *pattern = series_add_pattern(series, PATTERN_STALL, spike_set_at(stalls, first)->index,
                                          spike_set_last(stalls)->index, worst->index);
    note_lines(series, ledger, pattern, worst);
    Figures *figures = &pattern->figures;
    figures->wait_seconds = longest;
    figures->healthy_pace = series->pace[worst->index];
    figures->worst_step = series->at[worst->index].step;
    figures->first_step = series->at[pattern->first].step;
    figures->count = count;
    figures->thinning_out = count >= MANY && (double)early / count >= THINNING_OUT;
    figures->growing = count >= MANY && (double)early / count <= GROWING;
    figures->data_share = spike_set_data_share(stalls);
    return pattern;
}

/* On every n-th line. Then they follow the program's own counter, and say nothing of the steps
 * between the lines. */
static bool keep_to_the_lines(const SpikeSet *stalls) {
    guint gaps = spike_set_count(stalls) - 1;
    for (guint lines = 2; lines <= LONGEST_ROUTINE; lines++) {
        guint in_step = 0;
        for (guint m = 0; m < gaps; m++)
            in_step +=
                (spike_set_at(stalls, m + 1)->index - spike_set_at(stalls, m)->index) % lines == 0;
        if (in_step >= IN_STEP * gaps)
            return true;
    }
    return false;
}

void detect_stalls(const Series *series, Ledger *ledger) {
    g_auto(SpikeSet) stalls = find_stalls(series, ledger);
    if (spike_set_count(&stalls) == 0)
        return;
    Pattern *pattern = describe(&stalls, ledger);
    bool are_a_sample =
        series->sampled && spike_set_count(&stalls) >= MANY && !keep_to_the_lines(&stalls);
    double times = are_a_sample ? series->stride : 1;
    for (guint m = 0; m < spike_set_count(&stalls); m++) {
        const Spike *spike = spike_set_at(&stalls, m);
        ledger_claim_spike(ledger, lost_to(pattern), spike, INFINITY, times);
        series_note_slow(series, pattern, spike->index);
    }
}
