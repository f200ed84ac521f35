/* Spikes that recur, and that nothing but their period ties together. */
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/loader.h"
#include "analyzer/detect/spike_set.h"

enum {
    MOST_PERIODS = 2,   /* a loader's and one other; a third is mostly their leavings */
    SIZE_CLASSES = 8,   /* quantiles between which a gap in the spikes' sizes is sought */
    SMALLER_CLASSES = 5 /* ...of them, so that enough spikes remain above it */
};

static const double COINCIDENCE = 0.75;  /* of the spikes: a line may fall in the next interval */
static const double ROUTINE_LINES = 0.6; /* of the intervals: so many lines are beside anything */
static const double OWN_LINES = 0.6;     /* of the lines: if half cost nothing, logging does not */
static const double NEARLY_ALL = 0.95;   /* of the other intervals: a few hold a stray line */
static const double LIKE_SIZED = 2;      /* times the usual wait: no piece of one is larger */
static const double WELL_ABOVE_USUAL = 1.5; /* clears the cluster of spikes around the usual size */

static bool logging_coincides(const SpikeSet *set) {
    const Series *series = set->series;
    guint together = 0;
    for (guint m = 0; m < spike_set_count(set); m++)
        together += (series->heard[spike_set_at(set, m)->index] & HEARD_LOGGING) != 0;
    guint lines = series_count_heard(series, HEARD_LOGGING);
    return together >= COINCIDENCE * spike_set_count(set) && together >= OWN_LINES * lines &&
           lines < series->count * ROUTINE_LINES;
}

static double records_in(const Series *series, guint i) {
    return i > 0 ? (double)series->at[i].record - series->at[i - 1].record : NAN;
}

/* Whatever those lines say, the program then does something of its own. */
static void note_other_lines(const SpikeSet *set, Pattern *pattern) {
    const Series *series = set->series;
    g_autoptr(GArray) others = values_new();
    for (guint i = 0, s = 0; i < series->count; i = series_next_sample(series, i))
        values_add(others, series_spike_at(series, i, &s) ? NAN : records_in(series, i));
    double most = quantile_of(others, NEARLY_ALL);
    guint longer = 0;
    for (guint m = 0; m < spike_set_count(set); m++)
        longer += records_in(series, spike_set_at(set, m)->index) > most;
    if (longer >= COINCIDENCE * spike_set_count(set) && records_in(series, pattern->focus) > most) {
        pattern->figures.prints = true;
        pattern->record = series->at[pattern->focus].record - 1;
    }
}

static bool opens(const Series *series, const Spike *spike) {
    return series_opens_epoch(series, spike->index) ||
           series->at[spike->index].flags & STARTS_ATTEMPT;
}

/* Where the period holds most spikes, it also takes the like-sized rest: a wait split in two. */
static SpikeSet followers(const SpikeSet *set, Rhythm rhythm) {
    const Series *series = set->series;
    g_autofree bool *in_step = spike_set_in_step(set, rhythm.period);
    g_auto(SpikeSet) chain = spike_set_empty(series);
    for (guint m = 0; m < spike_set_count(set); m++) {
        if (in_step[m])
            spike_set_add(&chain, spike_set_at(set, m));
    }
    double usual = spike_set_usual_size(&chain);
    bool takes_rest = rhythm.hits >= SURE_HITS && loader_could_have(rhythm.period);
    SpikeSet taken = spike_set_empty(series);
    for (guint m = 0; m < spike_set_count(set); m++) {
        const Spike *spike = spike_set_at(set, m);
        if (!opens(series, spike) &&
            (in_step[m] || (takes_rest && spike->excess <= LIKE_SIZED * usual)))
            spike_set_add(&taken, spike);
    }
    return taken;
}

/* The widest gap between the spikes' sizes, if it is clear; else a size that halves their count. */
static double size_to_exceed(const SpikeSet *set) {
    g_autoptr(GArray) sizes = spike_set_sizes(set);
    double cut = WELL_ABOVE_USUAL * quantile_of(sizes, USUAL);
    double widest = GLARING_RATIO;
    double below = quantile_of(sizes, 0);
    for (int rank = 1; rank <= SMALLER_CLASSES; rank++) {
        double above = quantile_of(sizes, (double)rank / SIZE_CLASSES);
        if (above > widest * below) {
            widest = above / below;
            cut = sqrt(above * below);
        }
        below = above;
    }
    return cut;
}

/* Small spikes of noise can hide the rhythm of the large ones, so they leave the set by turns. */
static Rhythm find_among_largest(SpikeSet *set) {
    while (spike_set_count(set) >= LEAST_FOR_RHYTHM) {
        Rhythm rhythm = spike_set_rhythm(set);
        if (spike_set_keeps(set, rhythm))
            return rhythm;
        spike_set_keep_above(set, size_to_exceed(set));
    }
    return (Rhythm){0};
}

/* A cycle has been tested already, and its waits need not keep step one by one. */
static SpikeSet waits_of_cycle(const SpikeSet *set) {
    double most = OVERLONG * spike_set_usual_size(set);
    SpikeSet taken = spike_set_empty(set->series);
    for (guint m = 0; m < spike_set_count(set); m++) {
        const Spike *spike = spike_set_at(set, m);
        if (!opens(set->series, spike) && spike->excess <= most)
            spike_set_add(&taken, spike);
    }
    return taken;
}

/* `cycle` is the period, if it is known. */
static Pattern *claim_period(const Series *series, Ledger *ledger, int cycle) {
    g_auto(SpikeSet) unclaimed = spike_set_unclaimed(series, ledger, 0);
    Rhythm rhythm = cycle ? (Rhythm){.period = cycle, .hits = spike_set_count(&unclaimed)}
                          : find_among_largest(&unclaimed);
    if (!rhythm.period)
        return NULL;
    g_auto(SpikeSet) taken = cycle ? waits_of_cycle(&unclaimed) : followers(&unclaimed, rhythm);
    if (spike_set_count(&taken) < MAX(2, rhythm.hits / 2))
        return NULL; /* the rhythm was that of the epochs' starts */
    Pattern *pattern = spike_set_describe(&taken, rhythm);
    double times = 1;
    if (rhythm.period != series->workers && logging_coincides(&taken)) {
        series_note_announcement(series, pattern, "logging");
    } else {
        note_other_lines(&taken, pattern);
        times = loader_resolve_alias(series, pattern);
    }
    double most = OVERLONG * spike_set_usual_size(&taken);
    for (guint m = 0; m < spike_set_count(&taken); m++)
        ledger_claim_spike(ledger, lost_to(pattern), spike_set_at(&taken, m), most, times);
    return pattern;
}

Pattern *detect_periodic(Series *series, Ledger *ledger) {
    Pattern *loader = NULL;
    for (int round = 0; round < MOST_PERIODS; round++) {
        Pattern *pattern =
            round == 0 && series->cycle ? claim_period(series, ledger, series->cycle) : NULL;
        pattern = pattern ? pattern : claim_period(series, ledger, 0);
        if (!pattern)
            break;
        bool fits = loader_fits(series, pattern);
        if (fits && !loader) {
            loader = pattern;
            loader_claim_blurred_waits(series, ledger, loader);
        }
    }
    return loader;
}
