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
static const double REDRAW_SECONDS = 0.1; /* tqdm draws a step that ends this long after a frame */
static const double LEAST_REDRAWS = 3;    /* in a frame; a shorter one may be the bar's own doing */
static const double LOCKED_FRAMES = 0.8;  /* the rest end epochs, or hold a split wait */
static const double OUTER = 0.1;          /* quantile, for the shortest and longest frames */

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

/* A bar set to draw every N steps does so on their multiples; a round's wait is on its first step.
 * One set to draw every so many seconds has frames that differ by less than a step. */
static bool frames_are_rounds(const Series *series) {
    int round = series->stride;
    g_autoptr(GArray) lengths = values_new();
    for (guint i = 0; i < series->count; i++) {
        const Interval *frame = &series->at[i];
        if (frame->steps == round && frame->epoch_step % round == 1 &&
            frame->seconds > LEAST_REDRAWS * REDRAW_SECONDS)
            values_add(lengths, frame->seconds);
    }
    if (lengths->len < fmax(LOCKED_FRAMES * series->count, 2 * FEW_INTERVALS))
        return false;
    double rounding = 2 * series->at[series->count / 2].resolution;
    bool uneven = (quantile_of(lengths, 1 - OUTER) - rounding) * (round - 1) >
                  quantile_of(lengths, OUTER) * round;
    return round == series->workers || (series->workers < 0 && uneven);
}

Cycle loader_cycle_of_frames(const Series *series) {
    Basis basis = series->timeline->basis;
    if ((basis != BASIS_BAR_RATE && basis != BASIS_BAR_CLOCK) ||
        !loader_could_have(series->stride) || !frames_are_rounds(series))
        return (Cycle){0};
    Cycle cycle = {.period = series->stride,
                   .waits = g_new(uint8_t, series->count),
                   .floor = g_new(float, series->count)};
    g_autoptr(GArray) sizes = values_new();
    for (guint i = 0; i < series->count; i++) {
        /* The slowest that the other steps can be, so the loss is if anything understated. */
        cycle.floor[i] = (float)(REDRAW_SECONDS / (cycle.period - 1));
        cycle.waits[i] = 1;
        values_add(sizes, series->at[i].seconds - (double)cycle.floor[i] * series->at[i].steps);
    }
    cycle.wait = quantile_of(sizes, USUAL);
    return cycle;
}

double loader_resolve_alias(const Series *series, Pattern *periodic) {
    int seen = (int)periodic->figures.period_steps;
    if (series->stride == 1)
        return 1;
    if (series->workers < seen && rhythm_could_alias(series->workers, series->stride, seen)) {
        periodic->figures.seen_period = seen;
        periodic->figures.period_steps = series->workers;
        return series->sampled && !periodic->figures.tentative ? (double)seen / series->workers : 1;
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
    return periodic->figures.data_share >= MOSTLY_DATA ? (double)seen / shortest : 1;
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

/* Uncounted lines may be steps, but those that alternate are as likely a training and its test. */
static bool counts_batches(Unit unit, int period) {
    return unit == UNIT_STEP || (unit == UNIT_LINE && period > 2);
}

bool loader_fits(const Series *series, Pattern *periodic) {
    Figures *figures = &periodic->figures;
    int period = (int)figures->period_steps;
    figures->plausible_workers = counts_batches(series->timeline->unit, period) &&
                                 !figures->prints &&
                                 (loader_could_have(period) || figures->aliases) &&
                                 !is_epoch_length(series, periodic->focus, period);
    if (figures->announced)
        return false;
    return isnan(figures->data_share) ? period == series->workers || figures->plausible_workers
                                      : figures->data_share >= MOSTLY_DATA;
}

void loader_claim_blurred_waits(Series *series, Ledger *ledger, const Pattern *loader) {
    double period = loader->figures.period_steps;
    g_autoptr(GArray) paces = values_new();
    for (guint i = 0; i < series->count; i = series_next_sample(series, i)) {
        if (series->at[i].steps <= period / 2)
            values_add(paces, series->pace[i]);
    }
    if (paces->len < FEW_INTERVALS || series->cycle)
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
