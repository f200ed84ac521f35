/* Measures a set of spikes, and lays it out for the search for a rhythm. */
#include "analyzer/detect/spike_set.h"

enum {
    ATTEMPT_BITS = 34,  /* of the axis for each attempt: more than any step and period together */
    GLARING_STRIDES = 3 /* spikes closer than this leave too few plain intervals to stand out of */
};

static const double LOG_ODDS_NEEDED = -11.5;  /* one in 100,000 */
static const double LOG_ODDS_IF_STARK = -5.3; /* one in 200: few healthy runs have such spikes */
static const double STARK_DEVIATIONS = 12;    /* even heavy tails pass this once in 1,000 */
static const double STARK_RATIO = 1.5;        /* where the noise is next to none */
static const double APART = 3; /* seconds between spikes, which leave a sample between them */
static const double ALIKE = 2; /* one job done again takes about as long */

SpikeSet spike_set_empty(const Series *series) {
    return (SpikeSet){series, g_array_new(FALSE, FALSE, sizeof(guint))};
}

SpikeSet spike_set_unclaimed(const Series *series, const Ledger *ledger, uint8_t heard) {
    SpikeSet set = spike_set_empty(series);
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        if ((!heard || series->heard[spike->index] & heard) &&
            (!ledger || ledger_is_untouched(ledger, spike)))
            spike_set_add(&set, spike);
    }
    return set;
}

void spike_set_clear(SpikeSet *set) {
    g_clear_pointer(&set->members, g_array_unref);
}

void spike_set_add(SpikeSet *set, const Spike *spike) {
    guint s = (guint)(spike - series_spike(set->series, 0));
    g_array_append_val(set->members, s);
}

void spike_set_keep_above(SpikeSet *set, double excess) {
    guint kept = 0;
    for (guint m = 0; m < spike_set_count(set); m++) {
        if (spike_set_at(set, m)->excess > excess)
            g_array_index(set->members, guint, kept++) = g_array_index(set->members, guint, m);
    }
    g_array_set_size(set->members, kept);
}

GArray *spike_set_sizes(const SpikeSet *set) {
    GArray *sizes = values_new();
    for (guint m = 0; m < spike_set_count(set); m++)
        values_add(sizes, spike_set_at(set, m)->excess);
    return sizes;
}

double spike_set_usual_size(const SpikeSet *set) {
    g_autoptr(GArray) sizes = spike_set_sizes(set);
    return quantile_of(sizes, USUAL);
}

double spike_set_data_share(const SpikeSet *set) {
    Mean data = {0};
    for (guint m = 0; m < spike_set_count(set); m++) {
        const Spike *spike = spike_set_at(set, m);
        double share = set->series->at[spike->index].data_seconds / spike->excess;
        mean_add(&data, share > 1 ? 1 : share, spike->excess);
    }
    return mean_of(data);
}

/* On an axis that runs on across attempts. */
static Place *places_of(const SpikeSet *set) {
    const Series *series = set->series;
    Place *places = g_new(Place, spike_set_count(set));
    for (guint m = 0, a = 0; m < spike_set_count(set); m++) {
        guint i = spike_set_at(set, m)->index;
        while (series_attempt(series, a)->to <= i)
            a++;
        int64_t origin = (int64_t)a << ATTEMPT_BITS;
        places[m] =
            (Place){origin + interval_first_step(&series->at[i]), origin + series->at[i].step,
                    origin + series->at[series_attempt(series, a)->to - 1].step};
    }
    return places;
}

static Trail trail_of(const SpikeSet *set, const Place *places) {
    const Series *series = set->series;
    return (Trail){places,         spike_set_count(set), series->logged_steps,
                   series->stride, series->sampled,      series->workers};
}

Rhythm spike_set_rhythm(const SpikeSet *set) {
    g_autofree Place *places = places_of(set);
    Trail trail = trail_of(set, places);
    return rhythm_find(&trail);
}

bool *spike_set_in_step(const SpikeSet *set, int period) {
    g_autofree Place *places = places_of(set);
    Trail trail = trail_of(set, places);
    bool *in_step = g_new0(bool, trail.count);
    rhythm_mark(&trail, period, in_step);
    return in_step;
}

/* Evenly spaced spikes that are high enough need no statistics. */
static bool is_glaring(const SpikeSet *set, Rhythm rhythm) {
    const Series *series = set->series;
    double ratio = rhythm.hits >= SURE_HITS ? GLARING_RATIO / 2 : GLARING_RATIO;
    bool glaring =
        rhythm.hits == rhythm.trials && rhythm.period >= (int64_t)GLARING_STRIDES * series->stride;
    for (guint m = 0; glaring && m < spike_set_count(set); m++) {
        const Spike *spike = spike_set_at(set, m);
        glaring = spike->excess >=
                  (ratio - 1) * series->pace[spike->index] * series->at[spike->index].steps;
    }
    return glaring;
}

/* Several spikes of one size, far outside the noise, are no chance whatever their spacing. */
static bool is_stark(const SpikeSet *set) {
    const Series *series = set->series;
    double ratio = fmax(STARK_RATIO, exp(STARK_DEVIATIONS * series->noise));
    double usual = spike_set_usual_size(set);
    bool stark = spike_set_count(set) >= SURE_HITS;
    for (guint m = 0; stark && m < spike_set_count(set); m++) {
        const Spike *spike = spike_set_at(set, m);
        stark = interval_pace(&series->at[spike->index]) >= ratio * series->pace[spike->index] &&
                spike->excess <= ALIKE * usual && spike->excess * ALIKE >= usual;
    }
    return stark;
}

bool spike_set_keeps(const SpikeSet *set, Rhythm rhythm) {
    if (rhythm.hits + 1 < LEAST_FOR_RHYTHM ||
        rhythm.hits < (rhythm.chance + LEAST_HIT_RATE * (1 - rhythm.chance)) * rhythm.trials)
        return false;
    return rhythm.log_odds < LOG_ODDS_NEEDED || is_glaring(set, rhythm) ||
           (rhythm.log_odds < LOG_ODDS_IF_STARK && is_stark(set));
}

Pattern *spike_set_describe(const SpikeSet *set, Rhythm rhythm) {
    const Series *series = set->series;
    g_autoptr(GArray) paces = values_new();
    guint focus = 0;
    for (guint m = 0; m < spike_set_count(set); m++) {
        guint i = spike_set_at(set, m)->index;
        values_add(paces, series->pace[i]);
        if (m <= spike_set_count(set) / 2 && (!focus || !(series->at[i].flags & STARTS_EPOCH)))
            focus = i;
    }
    Pattern *pattern = series_add_pattern(series, PATTERN_PERIODIC, spike_set_at(set, 0)->index,
                                          spike_set_last(set)->index, focus);
    Figures *figures = &pattern->figures;
    figures->period_steps = rhythm.period;
    figures->count = spike_set_count(set);
    figures->healthy_pace = quantile_of(paces, 0.5);
    figures->slow_pace = figures->healthy_pace + spike_set_usual_size(set);
    figures->data_share = spike_set_data_share(set);
    figures->tentative = rhythm.hits + 1 < SURE_HITS;
    for (guint m = 0; rhythm.period * figures->healthy_pace >= APART && m < spike_set_count(set);
         m++)
        series_note_slow(series, pattern, spike_set_at(set, m)->index);
    return pattern;
}
