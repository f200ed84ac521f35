/* Spikes that the log itself explains, with a line about evaluating or saving. */
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/spike_set.h"
#include "rules/severity.h"

enum {
    MANY = 20,          /* announced spikes: so that the longest 15% are several */
    CHANCE_MINORITY = 3 /* lines beside fewer than one spike in so many may be there by chance */
};

static const double ALL_BUT_THE_ODD = 0.85; /* a quantile; hangs are rarer than the rest */
static const double NOTABLE_SHARE = 0.15;
static const double DISTINCTLY_LARGER = 1.5; /* than the other spikes: then it is no chance */

/* Among many, a longer kind that comes now and then is routine too: a full test, or sampling. */
static double longest_routine(const SpikeSet *announced) {
    g_autoptr(GArray) sizes = spike_set_sizes(announced);
    return quantile_of(sizes, sizes->len >= MANY ? ALL_BUT_THE_ODD : USUAL);
}

/* A pause far longer than the others holds more than the work announced. */
static double announced_seconds(const Spike *spike, double usual) {
    return spike->excess > OVERLONG * usual ? usual : spike->excess;
}

/* The first has its own data to cache and its own kernels to compile, within reason. */
static bool warms_up(const SpikeSet *evaluations) {
    const Series *series = evaluations->series;
    const Spike *first = spike_set_at(evaluations, 0);
    for (guint i = 1; i < first->index; i++) {
        if (series->heard[i] & HEARD_EVALUATION)
            return false;
    }
    return first->excess < CRITICAL_SHARE * intervals_total_seconds(series->timeline->steps);
}

/* The timestamp of its result, or of a save after that, shows when the evaluation was over. */
static double evaluation_seconds(const Series *series, const Spike *spike, double most) {
    const Interval *interval = &series->at[spike->index];
    const Mark *mark = series_mark_in(series, spike->index, "evaluation");
    if (!mark || !mark->concludes)
        return most;
    const Mark *saving = series_mark_in(series, spike->index, "checkpoint");
    const Mark *last = saving && saving->record > mark->record ? saving : mark;
    double after = clock_since(last->time_of_day, interval->clock);
    double steps_after = interval->flags & STARTS_EPOCH
                             ? fmin(interval->epoch_step + 1, interval->steps)
                             : interval->steps;
    double unexplained = after - steps_after * series->pace[spike->index] - interval->resolution;
    return after <= interval->seconds + interval->resolution
               ? fmin(spike->excess - fmax(unexplained, 0), most)
               : most;
}

/* Work that usually costs nothing is not what a few pauses beside it were spent on, unless they
 * keep a rhythm of their own. */
static bool is_mostly_free(const SpikeSet *announced, uint8_t heard) {
    const Series *series = announced->series;
    guint lines = 0;
    for (guint i = 0; i < series->count; i++)
        lines += series->heard[i] & heard && !series_opens_epoch(series, i);
    return lines >= FEW_INTERVALS && spike_set_count(announced) * CHANCE_MINORITY < lines &&
           !spike_set_keeps(announced, spike_set_rhythm(announced));
}

static bool comes_with_most_steps(const SpikeSet *announced, uint8_t heard) {
    const Series *series = announced->series;
    bool is_common = series_count_heard(series, heard) > series->count / 2;
    return is_common && (series->timeline->unit == UNIT_EPOCH ||
                         (series->count >= FEW_INTERVALS &&
                          !(series->at[spike_set_at(announced, 0)->index].flags & STARTS_EPOCH)));
}

/* Lines that come with most steps, or with a starved loader's spikes by chance, explain nothing. */
static bool explains(const SpikeSet *announced, const Ledger *ledger, uint8_t heard) {
    const Series *series = announced->series;
    if (spike_set_count(announced) == 0 || comes_with_most_steps(announced, heard))
        return false;
    if (is_mostly_free(announced, heard))
        return false;
    if (heard == HEARD_EVALUATION)
        return true;
    g_auto(SpikeSet) all = spike_set_unclaimed(series, ledger, 0);
    return spike_set_count(&all) < CHANCE_MINORITY * spike_set_count(announced) ||
           spike_set_usual_size(announced) > DISTINCTLY_LARGER * spike_set_usual_size(&all);
}

/* An evaluation between epochs needs no note, unless it takes much of the run. */
static bool is_routine(const SpikeSet *evaluations) {
    const Series *series = evaluations->series;
    return series->at[spike_set_middle(evaluations)->index].flags & STARTS_EPOCH &&
           spike_set_usual_size(evaluations) * spike_set_count(evaluations) <
               NOTABLE_SHARE * intervals_total_seconds(series->timeline->steps);
}

static void claim_announced(const Series *series, Ledger *ledger, uint8_t heard, const char *name) {
    g_auto(SpikeSet) announced = spike_set_unclaimed(series, ledger, heard);
    if (!explains(&announced, ledger, heard))
        return;
    Rhythm rhythm = spike_set_rhythm(&announced);
    bool regular = rhythm.hits >= 1 && rhythm.hits >= LEAST_HIT_RATE * rhythm.trials;
    bool evaluates = heard == HEARD_EVALUATION;
    Pattern *pattern = regular && !(evaluates && is_routine(&announced))
                           ? spike_set_describe(&announced, rhythm)
                           : NULL;
    if (!pattern && !evaluates)
        return; /* an irregular save is left to be a stall */
    if (pattern)
        series_note_announcement(series, pattern, name);
    Owner owner = pattern ? lost_to(pattern) : spent_on(PART_EVALUATION);
    double usual = longest_routine(&announced);
    for (guint m = 0; m < spike_set_count(&announced); m++) {
        const Spike *spike = spike_set_at(&announced, m);
        double seconds = announced_seconds(spike, usual);
        if (evaluates)
            seconds = evaluation_seconds(series, spike,
                                         m == 0 && warms_up(&announced) ? spike->excess : seconds);
        ledger_claim_spike(ledger, owner, spike, seconds, 1);
        if (pattern)
            series_note_slow(series, pattern, spike->index);
    }
}

/* A line about saving may be printed one step line before the time shows, or one after. */
static void attach_to_nearest_spike(Series *series, uint8_t heard) {
    for (guint s = 0; s < series->spikes->len; s++) {
        guint i = series_spike(series, s)->index;
        bool before = i > 0 && series->heard[i - 1] & heard &&
                      !(s > 0 && series_spike(series, s - 1)->index == i - 1);
        bool after = i + 1 < series->count && series->heard[i + 1] & heard &&
                     !(s + 1 < series->spikes->len && series_spike(series, s + 1)->index == i + 1);
        if ((before || after) && !(series->heard[i] & heard) && !series_opens_epoch(series, i)) {
            series->heard[before ? i - 1 : i + 1] &= (uint8_t)~heard;
            series->heard[i] |= heard;
        }
    }
}

/* A data timer starts afresh with each epoch, after whatever ran between them. */
static void leave_to_the_loader(Series *series) {
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        if (series_opens_epoch(series, spike->index) && spike_is_mostly_data(series, spike))
            series->heard[spike->index] = 0;
    }
}

void detect_announced(Series *series, Ledger *ledger) {
    leave_to_the_loader(series);
    claim_announced(series, ledger, HEARD_EVALUATION, "evaluation");
    attach_to_nearest_spike(series, HEARD_CHECKPOINT);
    claim_announced(series, ledger, HEARD_CHECKPOINT, "checkpoint");
}
