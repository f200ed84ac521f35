/* Slow steps that are too many to stand out as spikes, measured against the floor beneath them.
 * Batches of mixed sizes have a floor too, so it must either be held for a long stretch, or lie so
 * far below that no batch explains it. */
#include "analyzer/detect/detectors.h"
#include "analyzer/stats/weighted.h"

enum {
    LEAST_INTERVALS = 24,
    LEAST_SLOW = 5,
    LEAST_HELD = 20 /* intervals in a row; mixed batches do not keep to one size for so long */
};

static const double FLOOR_QUANTILE = 0.25;
static const double AT_FLOOR = 0.04;       /* to either side */
static const double LEAST_AT_FLOOR = 0.25; /* of the steps; the peak of wide noise holds fewer */

/* From what ratio to the floor a step is slow, and what share of the time their excess must be. */
typedef struct {
    double ratio, share;
} Threshold;

static const Threshold ABOVE_A_HELD_FLOOR = {1.2, 0.08};
static const Threshold ABOVE_ANY_FLOOR = {4, 0.5};

typedef struct {
    const Series *series;
    const Attempt *attempt;
    float *paces; /* of its intervals, without what other findings have claimed */
    double floor;
} Ground;

static double pace_at(const Ground *ground, guint i) {
    return ground->paces[i - ground->attempt->from];
}

static Ground ground_of(const Series *series, const Ledger *ledger, const Attempt *attempt,
                        guint *next_spike) {
    guint count = attempt->to - attempt->from;
    Ground ground = {series, attempt, g_new(float, count), 0};
    g_autofree Weighted *weighted = g_new(Weighted, count);
    for (guint i = attempt->from, n = 0; i < attempt->to; i++, n++) {
        const Spike *spike = series_spike_at(series, i, next_spike);
        double unclaimed = spike ? ledger_left(ledger, spike) / (float)series->at[i].steps : 0;
        ground.paces[n] = (float)(series_healthy_part(series, attempt, i) + unclaimed);
        weighted[n] = (Weighted){ground.paces[n], series->at[i].steps};
    }
    ground.floor = weighted_quantile(weighted, count, FLOOR_QUANTILE);
    return ground;
}

static bool floor_is_held(const Ground *ground) {
    Mean at_floor = {0};
    guint row = 0;
    guint longest = 0;
    for (guint i = ground->attempt->from; i < ground->attempt->to; i++) {
        bool is_at = fabs(pace_at(ground, i) / ground->floor - 1) <= AT_FLOOR;
        mean_add(&at_floor, is_at, ground->series->at[i].steps);
        row = is_at ? row + 1 : 0;
        longest = MAX(longest, row);
    }
    return longest >= LEAST_HELD && mean_of(at_floor) >= LEAST_AT_FLOOR;
}

static bool is_slow(const Ground *ground, Threshold threshold, guint i) {
    const Interval *interval = &ground->series->at[i];
    return pace_at(ground, i) >= threshold.ratio * ground->floor &&
           (pace_at(ground, i) - ground->floor) * interval->steps > 2 * interval->resolution;
}

static bool clears(const Ground *ground, Threshold threshold) {
    const Series *series = ground->series;
    double lost = 0;
    double seconds = 0;
    guint slow = 0;
    for (guint i = ground->attempt->from; i < ground->attempt->to; i++) {
        seconds += series->at[i].seconds;
        if (is_slow(ground, threshold, i)) {
            lost += (pace_at(ground, i) - ground->floor) * series->at[i].steps;
            slow++;
        }
    }
    return slow >= LEAST_SLOW && lost >= threshold.share * seconds;
}

static void charge(const Ground *ground, Threshold threshold, Ledger *ledger) {
    const Series *series = ground->series;
    const Attempt *attempt = ground->attempt;
    Pattern *pattern = patterns_find(series->patterns, PATTERN_STALL);
    if (!pattern) {
        pattern =
            series_add_pattern(series, PATTERN_STALL, attempt->from, attempt->from, attempt->from);
        pattern->figures.count = pattern->figures.wait_seconds = 0;
    }
    Figures *figures = &pattern->figures;
    Tally lost = {0};
    for (guint i = attempt->from, s = 0; i < attempt->to; i++) {
        const Spike *spike = series_spike_at(series, i, &s);
        if (!is_slow(ground, threshold, i))
            continue;
        double wait = (pace_at(ground, i) - ground->floor) * series->at[i].steps;
        if (wait > figures->wait_seconds) {
            figures->wait_seconds = wait;
            figures->worst_step = series->at[i].step;
            figures->healthy_pace = ground->floor;
            pattern->focus = i;
        }
        pattern->first = figures->count++ == 0 ? i : MIN(pattern->first, i);
        pattern->last = MAX(pattern->last, i);
        tally_add_pace(&lost, series, i,
                       fmax(series_healthy_part(series, attempt, i) - ground->floor, 0));
        if (spike)
            ledger_claim_spike(ledger, lost_to(pattern), spike, INFINITY, 1);
        series_note_slow(series, pattern, i);
    }
    figures->first_step = series->at[pattern->first].step;
    ledger_claim_pace(ledger, lost_to(pattern), &lost);
}

/* Then what they have claimed may be the very part of the pace that varies. */
static bool is_explained(const Series *series, Ledger *ledger) {
    double claimed = 0;
    for (guint p = 0; p < series->patterns->len; p++) {
        const Pattern *pattern = series->patterns->pdata[p];
        if (pattern->kind == PATTERN_PERIODIC || !pattern_is(pattern, TRAIT_SPIKY | TRAIT_LASTING))
            claimed += ledger_balance(ledger, lost_to(pattern));
    }
    return claimed > ABOVE_A_HELD_FLOOR.share * intervals_total_seconds(series->timeline->steps);
}

void detect_uneven(const Series *series, Ledger *ledger) {
    if (is_explained(series, ledger))
        return;
    for (guint a = 0, s = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        if (attempt->to - attempt->from < LEAST_INTERVALS)
            continue;
        Ground ground = ground_of(series, ledger, attempt, &s);
        if (floor_is_held(&ground) && clears(&ground, ABOVE_A_HELD_FLOOR))
            charge(&ground, ABOVE_A_HELD_FLOOR, ledger);
        else if (clears(&ground, ABOVE_ANY_FLOOR))
            charge(&ground, ABOVE_ANY_FLOOR, ledger);
        g_free(ground.paces);
    }
}
