/* Sets a period against the worker counts that people use, and against the log's data time. */
#include "analyzer/detect/loader.h"

#include "analyzer/detect/spike_set.h"

/* People choose any small count, then multiples of four, then of sixteen, as cores come. */
enum {
    ANY_COUNT_UP_TO = 16,
    FOURS_UP_TO = 32,
    MOST_WORKERS = 64
};

static const double LEAST_IN_STEP = 0.6; /* of the spikes, for them to overrule the usual pace */
static const double MOST_WAITS_A_PERIOD = 2; /* uneven loads split a wait; more is plain noise */
static const double CLEAN_SHARE = 0.4; /* of short intervals' paces: the rest may hold a wait */
static const double MOST_BLURRED_WAITS = 1.5; /* a period; a pace slower still has another cause */
static const double LEAST_BLUR = 0.15;        /* of the healthy pace; less is noise */

bool loader_could_have(int workers) {
    int multiple = workers <= ANY_COUNT_UP_TO ? 1 : workers <= FOURS_UP_TO ? 4 : 16;
    return workers >= 2 && workers <= MOST_WORKERS && workers % multiple == 0;
}

bool loader_rhythm_shows(const Series *series) {
    g_auto(SpikeSet) all = spike_set_unclaimed(series, NULL, 0);
    double spikes = spike_set_count(&all);
    Rhythm rhythm = spike_set_rhythm(&all);
    double steps = 0;
    for (guint i = 0; i < series->count; i++)
        steps += series_span(series, i);
    return spike_set_keeps(&all, rhythm) && loader_could_have(rhythm.period) &&
           rhythm.hits >= LEAST_IN_STEP * spikes &&
           spikes * rhythm.period <= MOST_WAITS_A_PERIOD * steps;
}

double loader_resolve_alias(const Series *series, Pattern *periodic) {
    int seen = (int)periodic->figures.period_steps;
    if (series->stride == 1)
        return 1;
    if (series->workers < seen && rhythm_could_alias(series->workers, series->stride, seen)) {
        periodic->figures.seen_period = seen;
        periodic->figures.period_steps = series->workers;
        return series->sampled ? (double)seen / series->workers : 1;
    }
    int shortest = 0;
    g_autoptr(GString) fitting = g_string_new(NULL);
    for (int workers = 2; series->sampled && workers < seen && workers <= MOST_WORKERS; workers++) {
        if (loader_could_have(workers) && rhythm_could_alias(workers, series->stride, seen)) {
            shortest = shortest ? shortest : workers;
            g_string_append_printf(fitting, "%s%d", fitting->len ? " or " : "", workers);
        }
    }
    if (!shortest)
        return 1;
    periodic->figures.seen_period = seen;
    periodic->figures.aliases = g_intern_string(fitting->str);
    return (double)seen / shortest;
}

static bool is_epoch_length(const Series *series, guint within, int steps) {
    guint to = within + 1;
    while (to < series->count && !(series->at[to].flags & STARTS_EPOCH))
        to++;
    return to < series->count &&
           series->at[to].step - series->at[to].epoch_step -
                   (series->at[within].step - series->at[within].epoch_step) ==
               steps;
}

bool loader_fits(const Series *series, Pattern *periodic) {
    Figures *figures = &periodic->figures;
    int period = (int)figures->period_steps;
    figures->plausible_workers = (loader_could_have(period) || figures->aliases) &&
                                 !is_epoch_length(series, periodic->focus, period);
    if (figures->announced)
        return false;
    return isnan(figures->data_share) ? period == series->workers || figures->plausible_workers
                                      : figures->data_share >= MOSTLY_DATA;
}

void loader_claim_blurred_waits(Series *series, Ledger *ledger, const Pattern *loader) {
    double period = loader->figures.period_steps;
    g_autoptr(GArray) paces = values_new();
    for (guint i = 0; i < series->count; i += 1 + series->count / ESTIMATE_FROM) {
        if (series->at[i].steps <= period / 2)
            values_add(paces, series->pace[i]);
    }
    if (paces->len < FEW_INTERVALS)
        return;
    double healthy = quantile_of(paces, CLEAN_SHARE);
    double wait = loader->figures.slow_pace - loader->figures.healthy_pace;
    Tally blurred = {0};
    for (guint i = 0; i < series->count; i++) {
        double beyond = fmin(series->pace[i] - healthy, MOST_BLURRED_WAITS * wait / period);
        if (series->at[i].steps > period / 2 && beyond > LEAST_BLUR * healthy) {
            tally_add_pace(&blurred, series, i, beyond);
            series->pace[i] -= (float)beyond;
        }
    }
    ledger_claim_pace(ledger, lost_to(loader), &blurred);
}
