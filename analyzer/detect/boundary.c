/* A wait as each epoch starts. */
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/spike_set.h"

enum {
    LEAST_WAITS = 2 /* one is a stall, or warm-up */
};

/* A starved loader's first batch takes one whole round of its workers, give or take this. */
static const double FIRST_BATCH_ALLOWANCE = 1.5;
static const double LEAST_STEPS_WAITED = 0.5; /* less may be a short last batch, miscounted */
static const double LEAST_EPOCH_SHARE = 0.5;  /* a wait at fewer starts is not the starts' doing */

/* Steps that may have ended the epoch before are no wait. Of a clock's rounding, half is. */
static double wait_in(const Series *series, const Ledger *ledger, const Spike *spike) {
    const Interval *interval = &series->at[spike->index];
    double doubt = interval->flags & STEPS_UNSURE ? interval->resolution : interval->resolution / 2;
    return fmax(ledger_left(ledger, spike) - doubt, 0);
}

static void give_first_batches(const Series *series, Ledger *ledger, const Pattern *loader) {
    const Figures *figures = &loader->figures;
    double round = figures->slow_pace + figures->period_steps * figures->healthy_pace;
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        bool first_of_all = series->at[spike->index].flags & STARTS_ATTEMPT;
        if (!first_of_all && !series_opens_epoch(series, spike->index))
            continue;
        bool holds_more =
            first_of_all || ledger_left(ledger, spike) > FIRST_BATCH_ALLOWANCE * round;
        ledger_claim_spike(ledger, lost_to(loader), spike, holds_more ? round : INFINITY, 1);
    }
}

static guint count_later_epochs(const Series *series) {
    guint epochs = 0;
    for (guint i = 0; i < series->count; i++)
        epochs += (series->at[i].flags & (STARTS_EPOCH | STARTS_ATTEMPT)) == STARTS_EPOCH &&
                  series_opens_epoch(series, i);
    return epochs;
}

/* An epoch that is reckoned from the steps may turn a line before the loader's does. */
static bool is_a_line_late(const Series *series, guint s) {
    const Spike *spike = series_spike(series, s);
    guint i = spike->index;
    return i > 0 && series->at[i].steps > 1 && series_opens_epoch(series, i - 1) &&
           !(s > 0 && series_spike(series, s - 1)->index == i - 1) &&
           spike_is_mostly_data(series, spike);
}

static Pattern *describe(const SpikeSet *starts, double usual) {
    const Series *series = starts->series;
    guint focus = spike_set_middle(starts)->index;
    Pattern *pattern = series_add_pattern(series, PATTERN_BOUNDARY, spike_set_at(starts, 0)->index,
                                          spike_set_last(starts)->index, focus);
    pattern->figures.wait_seconds = usual;
    pattern->figures.healthy_pace = series->pace[focus];
    pattern->figures.data_share = spike_set_data_share(starts);
    pattern->figures.count = spike_set_count(starts);
    pattern->figures.between_lines =
        !(series->at[focus].flags & OWN_CLOCK) && series->timeline->basis == BASIS_TIMESTAMPS &&
        (!series->heard[focus] || series->heard[focus] & HEARD_CHECKPOINT);
    return pattern;
}

void detect_boundary(const Series *series, Ledger *ledger, const Pattern *loader) {
    if (loader)
        give_first_batches(series, ledger, loader);
    g_auto(SpikeSet) starts = spike_set_empty(series);
    g_autoptr(GArray) later_waits = values_new();
    bool first_waits = false;
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        if (!(series_opens_epoch(series, spike->index) || is_a_line_late(series, s)) ||
            wait_in(series, ledger, spike) < LEAST_STEPS_WAITED * series->pace[spike->index])
            continue;
        spike_set_add(&starts, spike);
        if (series->at[spike->index].flags & STARTS_ATTEMPT) {
            first_waits = true;
        } else {
            values_add(later_waits, wait_in(series, ledger, spike));
        }
    }
    if (later_waits->len + first_waits < LEAST_WAITS ||
        later_waits->len < LEAST_EPOCH_SHARE * count_later_epochs(series))
        return;
    double usual = quantile_of(later_waits, USUAL);
    Pattern *pattern = describe(&starts, usual);
    pattern->figures.tentative = later_waits->len < LEAST_WAITS;
    for (guint m = 0; m < spike_set_count(&starts); m++) {
        const Spike *spike = spike_set_at(&starts, m);
        bool holds_more = series->at[spike->index].flags & STARTS_ATTEMPT ||
                          ledger_left(ledger, spike) > OVERLONG * usual; /* warm-up, or a stall */
        ledger_claim_spike(ledger, lost_to(pattern), spike,
                           holds_more ? usual : wait_in(series, ledger, spike), 1);
        series_note_slow(series, pattern, spike->index);
    }
}
