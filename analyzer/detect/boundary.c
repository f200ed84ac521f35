/* A wait as each epoch starts. */
#include "analyzer/detect/detectors.h"

/* A starved loader's first batch takes one whole round of its workers, give or take this. */
static const double FIRST_BATCH_ALLOWANCE = 1.5;

/* Of the doubt about how many steps ended the epoch before, half is taken as steps. */
static double wait_in(const Series *series, const Spike *spike) {
    return fmax(spike->left - series->at[spike->index].resolution / 2, 0);
}

static void give_first_batches(const Series *series, Pattern *loader) {
    double round =
        loader->figures.slow_pace + loader->figures.period_steps * loader->figures.healthy_pace;
    for (guint s = 0; s < series->spikes->len; s++) {
        Spike *spike = series_spike(series, s);
        bool first_of_all = series->at[spike->index].flags & STARTS_ATTEMPT;
        if (first_of_all || series_opens_epoch(series, spike->index)) {
            series_claim(series, &loader->lost, spike,
                         first_of_all || spike->left > FIRST_BATCH_ALLOWANCE * round ? round
                                                                                     : spike->left,
                         1);
        }
    }
}

static guint count_later_epochs(const Series *series) {
    guint epochs = 0;
    for (guint i = 0; i < series->count; i++)
        epochs += (series->at[i].flags & (STARTS_EPOCH | STARTS_ATTEMPT)) == STARTS_EPOCH &&
                  series_opens_epoch(series, i);
    return epochs;
}

void detect_boundary(Series *series, Pattern *loader) {
    if (loader)
        give_first_batches(series, loader);
    g_autoptr(GArray) waits = values_new();
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    bool first_waits = false;
    for (guint s = 0; s < series->spikes->len; s++) {
        Spike *spike = series_spike(series, s);
        if (!series_opens_epoch(series, spike->index) ||
            wait_in(series, spike) < series->pace[spike->index] / 2)
            continue;
        g_ptr_array_add(members, spike);
        if (series->at[spike->index].flags & STARTS_ATTEMPT) {
            first_waits = true;
        } else {
            values_add(waits, wait_in(series, spike));
        }
    }
    guint epochs = count_later_epochs(series);
    if (waits->len * 2 < epochs || waits->len + first_waits < 2)
        return;
    double usual = quantile_of(waits, 0.45);
    const Spike *first = members->pdata[0];
    const Spike *last = members->pdata[members->len - 1];
    const Spike *focus = members->pdata[members->len / 2];
    Pattern *pattern =
        series_add_pattern(series, PATTERN_BOUNDARY, first->index, last->index, focus->index);
    Mean data = {0};
    for (guint m = 0; m < members->len; m++) {
        Spike *spike = members->pdata[m];
        const Interval *interval = &series->at[spike->index];
        bool holds_more =
            interval->flags & STARTS_ATTEMPT || spike->left > 5 * usual; /* warm-up, or a stall */
        mean_add(&data, spike_data_share(series, spike), spike->excess);
        series_claim(series, &pattern->lost, spike, holds_more ? usual : wait_in(series, spike), 1);
        series_note_slow(series, pattern, spike->index);
    }
    pattern->figures.wait_seconds = usual;
    pattern->figures.healthy_pace = series->pace[focus->index];
    pattern->figures.data_share = mean_of(data);
    pattern->figures.count = members->len;
    pattern->figures.tentative = waits->len < 2;
    pattern->figures.between_lines = !(series->at[focus->index].flags & OWN_CLOCK) &&
                                     series->timeline->basis == BASIS_TIMESTAMPS &&
                                     !series->heard[focus->index];
}
