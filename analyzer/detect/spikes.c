/* Separates spikes from the local pace. The pace is judged on both sides of each interval and the
 * slower side counts, so that neither edge of a shift or a ramp is taken for a spike. */
#include "analyzer/detect/detectors.h"

#include "analyzer/detect/cycle.h"
#include "analyzer/detect/loader.h"
#include "analyzer/detect/spike_set.h"
#include "analyzer/stats/rolling.h"

enum {
    WINDOW = ROLLING_WINDOW,
    LONG_INTERVAL = 20,    /* steps: a last interval this long that is slow is a new pace */
    LASTING_INTERVALS = 3, /* so many slow ones in a row are a pace, not spikes */
    COARSE_STRIDE = 4,     /* from here on, a window spans more steps than a short epoch has */
    FLOOR_WINDOW = 24,     /* holds two intervals without a wait, even if few are */
    INTERVALS_A_DIP = 25   /* more dips than this suggest that they are the true pace */
};

static const double LEAST_RATIO = 1.3;        /* batches of uneven size differ by less */
static const double LEAST_DEVIATIONS = 3.5;   /* normal noise passes this once in 4,000 */
static const double RATIO_AMONG_FEW = 3;      /* where the noise cannot be measured */
static const double LASTING_AMONG_FEW = 2;    /* lower, as several intervals must agree */
static const double RATIO_IF_EXPECTED = 1.5;  /* lower again, for a first step or an evaluation */
static const double DIP_RATIO = 1.5;          /* noise seldom makes a step this much faster */
static const double LEAST_TICKS = 2;          /* of resolution: both of its ends were rounded */
static const double LEAST_TICKS_UNSURE = 1.5; /* its resolution already holds the doubtful steps */
static const double INFLATED_NOISE = 3; /* if it falls so far without the spikes, it was theirs */
static const double PART_OF_DUE_WAIT = 0.15; /* of the usual: uneven loads leave some this short */
static const double PART_OF_ODD_WAIT = 0.5;  /* out of phase, it must be nearer a wait than none */
static const double MOST_WAITS = 0.6;        /* of a cycle's: with so many, the spikes show it */

/* In this interval, and not in the one before. */
static bool begins_evaluating(const Series *series, guint i) {
    return series->heard[i] & ~series->heard[i - 1] & HEARD_EVALUATION;
}

/* Where a slow stretch begins that lasts to the attempt's end; `to` if there is none. */
static guint lasting_tail(const Series *series, const Attempt *attempt, double ratio) {
    guint count = attempt->to - attempt->from;
    for (guint length = MIN(count - 1, (guint)WINDOW); length >= 1; length--) {
        guint start = attempt->to - length;
        guint before = MIN(start - attempt->from, (guint)WINDOW);
        double usual = low_median(series->pace + start - before, before);
        double steps = 0;
        guint i = start;
        for (; i < attempt->to && series->pace[i] > ratio * usual; i++)
            steps += series->at[i].steps;
        bool lasts = length >= LASTING_INTERVALS ||
                     (count < 2 * FEW_INTERVALS && !begins_evaluating(series, start) &&
                      (length >= 2 || steps >= LONG_INTERVAL));
        if (i == attempt->to && lasts)
            return start;
    }
    return attempt->to;
}

/* Returns whether it is a spike. */
static bool judge(Series *series, guint i, float high, float low, double ratio) {
    if (!(high > 0))
        return false; /* it has no neighbours to go by */
    const Interval *interval = &series->at[i];
    double excess = interval->seconds - (double)high * interval->steps;
    if (series->pace[i] > high * ratio &&
        excess > (interval->flags & STEPS_UNSURE ? LEAST_TICKS_UNSURE : LEAST_TICKS) *
                     interval->resolution) {
        g_array_append_vals(series->spikes, &(Spike){i, (float)excess}, 1);
        series->pace[i] = high;
        return true;
    }
    if (interval->flags & STEPS_UNSURE && excess > 0) {
        series->pace[i] = high; /* the rest is steps that the log did not count */
    } else if (series->pace[i] * fmin(ratio, DIP_RATIO) < low) {
        series->dips += series->pace[i] * DIP_RATIO < low;
        if (series->pace[i] * ratio < low)
            series->pace[i] = low; /* a short last batch, or a full queue */
    }
    return false;
}

/* A first figure is no pace that the run held, if it is of one step beside the next line's many, or
 * stands alone below many others. */
static void smooth_over_first_line(Series *series, const Attempt *attempt) {
    guint count = attempt->to - attempt->from;
    const Interval *at = series->at + attempt->from;
    float *pace = series->pace + attempt->from;
    if (count > 1 && at[0].steps * COARSE_STRIDE <= at[1].steps)
        pace[0] = fmaxf(pace[0], pace[1]);
    else if (count >= 2 * FEW_INTERVALS && pace[0] * DIP_RATIO < fminf(pace[1], pace[2]))
        pace[0] = fminf(pace[1], pace[2]);
}

static void scan_few(Series *series, const Attempt *attempt) {
    guint count = attempt->to - attempt->from;
    guint tail = lasting_tail(series, attempt, LASTING_AMONG_FEW);
    double paces[FEW_INTERVALS];
    for (guint i = attempt->from; i < tail; i++)
        paces[i - attempt->from] = series->pace[i];
    float usual = (float)quantile(paces, tail - attempt->from, USUAL);
    for (guint i = attempt->from; count > 1 && i < tail; i++) {
        bool is_expected =
            i == attempt->from ? series->at[i].flags & STARTS_EPOCH : begins_evaluating(series, i);
        judge(series, i, usual, 0, is_expected ? RATIO_IF_EXPECTED : RATIO_AMONG_FEW);
    }
}

/* Where each interval is many steps, the window is longer than a shift or a ramp may be. Then three
 * slow intervals in a row are a pace, and so is the next point of a climb. */
static float pace_of_neighbours(const Series *series, const Attempt *attempt, guint i) {
    float around[5];
    for (guint k = 0; k < G_N_ELEMENTS(around); k++) {
        bool exists = i + k >= attempt->from + 2 && i + k < attempt->to + 2;
        guint j = i + k - 2;
        bool typical = exists && !(series->heard[j] & ~HEARD_LOGGING) &&
                       !series_opens_epoch(series, j) &&
                       series_span(series, j) * 2 >= series->stride;
        around[k] = typical ? (float)interval_pace(&series->at[j]) : 0;
    }
    float plateau = fmaxf(fminf(around[0], around[1]),
                          fmaxf(fminf(around[1], around[3]), fminf(around[3], around[4])));
    return i > attempt->from && !(series->at[i].flags & STARTS_EPOCH)
               ? fmaxf(plateau, series->pace[i - 1])
               : fminf(around[3], around[4]);
}

/* At the foot of a ramp, the window to the right is already slower than the spike's own steps. */
static void lower_to_neighbours(Series *series, guint i) {
    Spike *spike = &g_array_index(series->spikes, Spike, series->spikes->len - 1);
    float pace = fminf(series->pace[i], fmaxf(series->pace[i + 1], series->pace[i + 2]));
    spike->excess = series->at[i].seconds - pace * (float)series->at[i].steps;
    series->pace[i] = pace;
}

/* A dip is one interval. Two fast ones in a row may be the healthy pace before a shift. */
static bool is_trough(const Series *series, const Attempt *attempt, guint i) {
    float ceiling = (float)LEAST_RATIO * series->pace[i];
    /* A first figure is often reckoned before a whole step or stride has passed. */
    bool falls = i > attempt->from ? series->pace[i - 1] > ceiling
                                   : series->pace[i + 1] > RATIO_AMONG_FEW * series->pace[i];
    return falls && (i + 1 == attempt->to || series->pace[i + 1] > ceiling);
}

static void scan_attempt(Series *series, const Attempt *attempt) {
    double ratio = fmax(LEAST_RATIO, exp(LEAST_DEVIATIONS * series->noise));
    guint tail = lasting_tail(series, attempt, ratio);
    float *trailing = series->level; /* free until the levels are fitted */
    rolling_low_median(series->pace + attempt->from, attempt->to - attempt->from,
                       trailing + attempt->from);
    for (guint i = attempt->from; i < tail; i++) {
        guint after = tail - i - 1;
        float left = i >= attempt->from + WINDOW / 2 + 1 ? trailing[i - 1] : NAN;
        float right = after >= WINDOW ? trailing[i + WINDOW]
                      : after >= LASTING_INTERVALS || isnan(left)
                          ? low_median(series->pace + i + 1, after)
                          : NAN;
        if (series->at[i].flags & STARTS_EPOCH && !isnan(right) && series_opens_epoch(series, i))
            left = NAN; /* it may end a ramp */
        float high = isnan(left) || right > left ? right : left;
        float low = isnan(left) || right < left ? right : left;
        low = is_trough(series, attempt, i) ? low : 0;
        if (series->stride >= COARSE_STRIDE) {
            float near = pace_of_neighbours(series, attempt, i);
            high = series_opens_epoch(series, i) && near > 0 ? near : fmaxf(high, near);
            low = series->at[i].steps < COARSE_STRIDE ? low : 0;
        }
        if (judge(series, i, high, low, ratio) && isnan(left) && after >= 2) {
            lower_to_neighbours(series, i);
        }
    }
}

static void reset(Series *series) {
    g_array_set_size(series->spikes, 0);
    series->dips = 0;
    for (guint i = 0; i < series->count; i++)
        series->pace[i] = (float)interval_pace(&series->at[i]);
}

static void scan_against_neighbours(Series *series) {
    reset(series);
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        smooth_over_first_line(series, attempt);
        (attempt->to - attempt->from < FEW_INTERVALS ? scan_few : scan_attempt)(series, attempt);
    }
}

/* NAN if the intervals are too few to tell. */
static float floor_of(const float *paces, guint from, guint to) {
    return to - from >= FLOOR_WINDOW / 2 ? second_lowest(paces + from, to - from) : NAN;
}

/* For a run in which most intervals hold a wait, so that only the fastest show its pace. */
static void scan_against_floor(Series *series) {
    reset(series);
    const float *logged = memcpy(series->level, series->pace, series->count * sizeof(float));
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        for (guint i = attempt->from; i < attempt->to; i++) {
            float left = floor_of(logged, i - MIN(i - attempt->from, FLOOR_WINDOW), i + 1);
            float right = floor_of(logged, i, MIN(i + 1 + FLOOR_WINDOW, attempt->to));
            judge(series, i, fmaxf(left, right), 0, DIP_RATIO);
        }
    }
}

/* A bar merges fast steps, so a short period can put a wait into most of its frames. */
static void scan_closely(Series *series) {
    scan_against_neighbours(series);
    double noise = series_measure_noise(series);
    if (noise * INFLATED_NOISE < series->noise) {
        series->noise = noise;
        scan_against_neighbours(series);
    }
    if (series->dips < MAX(series->count / INTERVALS_A_DIP, FEW_INTERVALS))
        return;
    scan_against_floor(series);
    if (!loader_rhythm_shows(series))
        scan_against_neighbours(series);
}

static bool spikes_show(const Series *series, const Cycle *cycle) {
    g_auto(SpikeSet) all = spike_set_unclaimed(series, NULL, 0);
    Rhythm rhythm = spike_set_rhythm(&all);
    guint due = 0;
    for (guint i = 0; i < series->count; i++)
        due += cycle->waits[i];
    return spike_set_keeps(&all, rhythm) && rhythm.hits >= MOST_WAITS * due;
}

static void scan_by_cycle(Series *series, const Cycle *cycle) {
    reset(series);
    series->cycle = cycle->period;
    for (guint i = 0; i < series->count; i++) {
        double least = cycle->wait * (cycle->waits[i] ? PART_OF_DUE_WAIT : PART_OF_ODD_WAIT);
        judge(series, i, cycle->floor[i], 0,
              1 + least / ((double)cycle->floor[i] * series->at[i].steps));
    }
}

void detect_spikes(Series *series) {
    scan_closely(series);
    if (series->has_no_cycle)
        return;
    g_auto(Cycle) cycle = cycle_find(series);
    if (!cycle.period)
        cycle = loader_cycle_of_frames(series);
    if (cycle.period && !spikes_show(series, &cycle))
        scan_by_cycle(series, &cycle);
}
