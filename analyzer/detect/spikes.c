/* Separates spikes from the local pace. The pace is judged on both sides of each interval and the
 * slower side counts, so that neither edge of a shift or a ramp is taken for a spike. */
#include "analyzer/detect/detectors.h"

enum {
    WINDOW = 9,
    LONG_INTERVAL = 20, /* steps: a last interval this long that is slow is a new pace, no spike */
    LASTING_INTERVALS = 3,
    WARM_UP_STEPS = 10,
    COARSE_STRIDE = 4,
    FLOOR_WINDOW = 24,
};

static const double LEAST_RATIO = 1.3;
static const double LEAST_DEVIATIONS = 3.5;
static const double RATIO_AMONG_FEW = 3;
static const double DIP_RATIO = 1.5;
static const double WARM_UP_RATIO = 1.5;

/* Just under the median, so that spikes on every other step leave it alone. */
static float low_median(const float *sorted, guint count) {
    return sorted[count > 2 ? (count - 2) / 2 : 0];
}

static void replace_sorted(float *sorted, guint count, guint place, float value) {
    for (; place > 0 && sorted[place - 1] > value; place--)
        sorted[place] = sorted[place - 1];
    for (; place + 1 < count && sorted[place + 1] < value; place++)
        sorted[place] = sorted[place + 1];
    sorted[place] = value;
}

/* trailing[i] becomes the pace of the window that ends at i. */
static void roll(const float *pace, guint count, float *trailing) {
    float sorted[WINDOW] = {0};
    for (guint i = 0; i < count; i++) {
        guint place = i;
        if (i >= WINDOW) {
            for (place = 0; place < WINDOW - 1 && sorted[place] != pace[i - WINDOW];)
                place++;
        }
        guint size = MIN(i + 1, (guint)WINDOW);
        replace_sorted(sorted, size, place, pace[i]);
        trailing[i] = low_median(sorted, size);
    }
}

static float pace_of(const float *pace, guint count) {
    float sorted[WINDOW] = {0};
    for (guint i = 0; i < count; i++)
        replace_sorted(sorted, i + 1, i, pace[i]);
    return count > 0 ? low_median(sorted, count) : NAN;
}

/* Where a slow stretch begins that lasts to the attempt's end; `to` if there is none. */
static guint lasting_tail(const Series *series, const Attempt *attempt, double ratio) {
    guint count = attempt->to - attempt->from;
    for (guint length = MIN(count - 1, (guint)WINDOW); length >= 1; length--) {
        guint start = attempt->to - length;
        guint before = MIN(start - attempt->from, (guint)WINDOW);
        double usual = pace_of(series->pace + start - before, before);
        double steps = 0;
        guint i = start;
        for (; i < attempt->to && series->pace[i] > ratio * usual; i++)
            steps += series->at[i].steps;
        bool lasts = length >= LASTING_INTERVALS ||
                     (count < 2 * FEW_INTERVALS && (length >= 2 || steps >= LONG_INTERVAL));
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
        excess > (interval->flags & STEPS_UNSURE ? 1.5 : 2) * interval->resolution) {
        g_array_append_vals(series->spikes, &(Spike){i, (float)excess, (float)excess}, 1);
        series->pace[i] = high;
        return true;
    }
    if (interval->flags & STEPS_UNSURE && excess > 0) {
        series->pace[i] = high; /* the rest is steps that the log did not count */
    } else if (series->pace[i] * fmin(ratio, DIP_RATIO) < low) {
        series->dips += series->pace[i] * DIP_RATIO < low;
        series->pace[i] = series->pace[i] * ratio < low
                              ? low
                              : series->pace[i]; /* a short last batch, or a full queue */
    }
    return false;
}

static void scan_few(Series *series, const Attempt *attempt) {
    guint count = attempt->to - attempt->from;
    guint tail = lasting_tail(series, attempt, RATIO_AMONG_FEW / 1.5);
    double paces[FEW_INTERVALS];
    for (guint i = attempt->from; i < tail; i++)
        paces[i - attempt->from] = series->pace[i];
    float usual = (float)quantile(paces, tail - attempt->from, 0.45);
    for (guint i = attempt->from; count > 1 && i < tail; i++) {
        judge(series, i, usual, 0,
              i == attempt->from && series->at[i].flags & STARTS_EPOCH ? WARM_UP_RATIO
                                                                       : RATIO_AMONG_FEW);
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
    Spike *spike = series_spike(series, series->spikes->len - 1);
    float pace = fminf(series->pace[i], fmaxf(series->pace[i + 1], series->pace[i + 2]));
    spike->left = spike->excess = series->at[i].seconds - pace * (float)series->at[i].steps;
    series->pace[i] = pace;
}

/* A dip is one interval. Two fast ones in a row may be the healthy pace before a shift. */
static bool is_trough(const Series *series, const Attempt *attempt, guint i) {
    float ceiling = (float)LEAST_RATIO * series->pace[i];
    return i > attempt->from && series->pace[i - 1] > ceiling &&
           (i + 1 == attempt->to || series->pace[i + 1] > ceiling);
}

static void scan_attempt(Series *series, const Attempt *attempt) {
    double ratio = fmax(LEAST_RATIO, exp(LEAST_DEVIATIONS * series->noise));
    guint tail = lasting_tail(series, attempt, ratio);
    float *trailing = series->level; /* free until the levels are fitted */
    roll(series->pace + attempt->from, attempt->to - attempt->from, trailing + attempt->from);
    for (guint i = attempt->from; i < tail; i++) {
        guint after = tail - i - 1;
        float left = i >= attempt->from + WINDOW / 2 + 1 ? trailing[i - 1] : NAN;
        float right = after >= WINDOW ? trailing[i + WINDOW]
                      : after >= LASTING_INTERVALS || isnan(left)
                          ? pace_of(series->pace + i + 1, after)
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

void detect_spikes(Series *series) {
    reset(series);
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        (attempt->to - attempt->from < FEW_INTERVALS ? scan_few : scan_attempt)(series, attempt);
    }
}

/* The second fastest of a few intervals; NAN if they are too few to tell. */
static float floor_of(const Series *series, guint from, guint to) {
    float fastest[2] = {INFINITY, INFINITY};
    for (guint i = from; i < to; i++) {
        float pace = (float)interval_pace(&series->at[i]);
        fastest[1] = MIN(fastest[1], MAX(fastest[0], pace));
        fastest[0] = MIN(fastest[0], pace);
    }
    return to - from >= FLOOR_WINDOW / 2 ? fastest[1] : NAN;
}

void detect_spikes_above_floor(Series *series) {
    reset(series);
    for (guint a = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        for (guint i = attempt->from; i < attempt->to; i++) {
            float left = floor_of(series, i - MIN(i - attempt->from, FLOOR_WINDOW), i + 1);
            float right = floor_of(series, i, MIN(i + 1 + FLOOR_WINDOW, attempt->to));
            judge(series, i, fmaxf(left, right), 0, DIP_RATIO);
        }
    }
}

void detect_warm_up(Series *series) {
    for (guint a = 0, s = 0; a < series->attempts->len; a++) {
        const Attempt *attempt = series_attempt(series, a);
        const Interval *first = &series->at[attempt->from];
        while (s < series->spikes->len && series_spike(series, s)->index < attempt->from)
            s++;
        for (; s < series->spikes->len && series_spike(series, s)->index < attempt->to; s++) {
            Spike *spike = series_spike(series, s);
            const Interval *interval = &series->at[spike->index];
            int before = interval->step - interval->steps - (first->step - first->steps);
            /* A paste from mid-run has no warm-up, though a resumed job does. */
            bool early = spike->index == attempt->from ||
                         (before <= WARM_UP_STEPS && series->timeline->unit != UNIT_EPOCH &&
                          first->flags & STARTS_EPOCH);
            if (!early)
                break;
            series_claim(series, &series->startup, spike, INFINITY, 1);
        }
    }
}
