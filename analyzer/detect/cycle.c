/* Folds part of the run at each short period, then measures the best one over all of it. */
#include "analyzer/detect/cycle.h"

#include "analyzer/stats/fold.h"
#include "analyzer/stats/rolling.h"

enum {
    SEARCHED = 512,      /* intervals in a row are plenty to choose a period by */
    MOST_STRIDES = 16,   /* waits further apart have plain neighbours to stand out of */
    REACH = 12,          /* intervals on each side, whose mean stands for the local pace */
    SHORT_EPOCH = 3,     /* intervals */
    DILUTING_STEPS = 16, /* among so many, one short batch does not show */
    CLEAN_PART = 8       /* if one interval in so many has no wait, those give the floor */
};

static const double LEAST_ERRORS = 4.5;      /* noise passes this a few times in a million */
static const double LEAST_CORRELATION = 0.5; /* jitter in timestamps alone gives up to 0.4 */
static const double CLIPPED = 0.95;          /* quantile: a few stalls must not outweigh the rest */
static const double BETTER = 1.1;            /* a later candidate must win by this */
static const double LEAST_WAIT = 0.5;        /* of a step; batches of uneven size differ by less */
static const double LEAST_COST = 0.04;       /* of the pace; less is not worth a second opinion */
static const double LEAST_TICKS = 2;         /* of resolution: rounding has rhythms of its own */
static const double SMALL_WAITS = 0.3; /* quantile: at half the true period, these are no waits */
static const double SMALL_SHARE = 0.2; /* of the usual wait, which they must reach */
static const double LEAST_STRIDES = 1.25; /* any nearer to one, and a few dips would be the floor */

/* How steps are laid out for folding. */
typedef struct {
    int unit;      /* steps that count as one */
    bool by_epoch; /* a loader's phase restarts with each epoch; `% N` on the step does not */
    int period;    /* in units */
} Axis;

/* In epochs of a few intervals, a wait at each start is itself the cycle. */
static bool opens_long_epoch(const Series *series, guint i) {
    bool opens = series_opens_epoch(series, i);
    for (guint back = 1; opens && back <= MIN(i, (guint)SHORT_EPOCH); back++)
        opens = !(series->at[i - back].flags & STARTS_EPOCH);
    return opens;
}

/* An epoch's last batch is often short, and would make all the others look like waits. */
static bool is_last_batch(const Series *series, guint i) {
    return series->at[i].steps < DILUTING_STEPS &&
           (i + 1 == series->count || series->at[i + 1].flags & STARTS_EPOCH);
}

static bool is_plain(const Series *series, guint i) {
    return !(series->heard[i] & ~HEARD_LOGGING) && !(series->at[i].flags & STARTS_ATTEMPT) &&
           !opens_long_epoch(series, i) && !is_last_batch(series, i) && series->at[i].seconds > 0;
}

static float log_pace(const Series *series, guint i) {
    return is_plain(series, i) ? logf((float)interval_pace(&series->at[i])) : NAN;
}

/* Each plain interval's log pace, less the mean around it. */
static Beat *beats_of(const Series *series, guint from, guint count) {
    Beat *beats = g_new0(Beat, count);
    float window[2 * REACH + 1];
    Mean around = {0};
    for (guint ahead = 0; ahead < count + REACH; ahead++) {
        float *slot = &window[ahead % G_N_ELEMENTS(window)];
        mean_add(&around, ahead < G_N_ELEMENTS(window) ? NAN : *slot, -1);
        *slot = ahead < count ? log_pace(series, from + ahead) : NAN;
        mean_add(&around, *slot, 1);
        if (ahead >= REACH)
            beats[ahead - REACH].value =
                window[(ahead - REACH) % G_N_ELEMENTS(window)] - (float)mean_of(around);
    }
    g_autoptr(GArray) sizes = values_new();
    for (guint b = 0; b < count; b = count <= ESTIMATE_FROM ? b + 1 : series_next_sample(series, b))
        values_add(sizes, fabsf(beats[b].value));
    float most = (float)quantile_of(sizes, CLIPPED);
    for (guint b = 0; b < count; b++)
        beats[b].value = CLAMP(beats[b].value, -most, most);
    return beats;
}

static void lay_out(Beat *beats, const Interval *at, guint count, Axis axis) {
    for (guint b = 0; b < count; b++) {
        beats[b].last = (axis.by_epoch ? at[b].epoch_step : at[b].step) / axis.unit;
        beats[b].steps = (int)MAX(((int64_t)at[b].steps + axis.unit / 2) / axis.unit, 1);
    }
}

/* A period under the stride shows just as a longer one does, so only the log can vouch for it. */
static bool is_candidate(const Series *series, Axis axis) {
    if (axis.unit > 1)
        return axis.period <= MOST_STRIDES;
    return !series->sampled && (axis.period == series->workers || axis.period == series->stride ||
                                (axis.period >= LEAST_STRIDES * series->stride &&
                                 axis.period / MOST_STRIDES < series->stride));
}

static bool is_sure(Fold fold) {
    return fold.errors >= LEAST_ERRORS && fold.correlation >= LEAST_CORRELATION;
}

static Axis choose_axis(const Series *series) {
    guint count = MIN(series->count, (guint)SEARCHED);
    guint from = (series->count - count) / 2;
    const Interval *at = series->at + from;
    g_autofree Beat *beats = beats_of(series, from, count);
    Axis best = {0};
    double to_beat = 0;
    for (int layout = 0; layout < 4; layout++) {
        Axis axis = {layout & 2 ? 1 : series->stride, layout & 1, 0};
        bool has_epochs = at[count - 1].epoch != NO_EPOCH && at[count - 1].epoch != at->epoch;
        if ((layout & 2 && series->stride == 1) || (axis.by_epoch && !has_epochs))
            continue;
        lay_out(beats, at, count, axis);
        for (axis.period = 2; axis.period <= FOLD_LONGEST; axis.period++) {
            Fold fold =
                is_candidate(series, axis) ? fold_at(beats, count, axis.period, NULL) : (Fold){0};
            double merit = fold.correlation;
            if (axis.unit == 1 && axis.period == series->workers)
                merit *= BETTER * BETTER;
            if (is_sure(fold) && merit > to_beat) {
                best = axis;
                to_beat = merit * (axis.unit > 1 ? BETTER : 1);
            }
        }
    }
    return best;
}

/* Where every interval holds waits, one's size shows in the neighbours that hold one more. */
static double wait_by_difference(const Series *series, const uint8_t *waits) {
    g_autoptr(GArray) sizes = values_new();
    for (guint i = 1; i < series->count; i++) {
        const Interval *at = &series->at[i];
        if (at->steps == at[-1].steps && waits[i] != waits[i - 1])
            values_add(sizes, (at->seconds - at[-1].seconds) / (double)(waits[i] - waits[i - 1]));
    }
    return quantile_of(sizes, USUAL);
}

/* The slower side counts, as for spikes, so that the edge of a shift is no wait. */
static void fit_floor(const Series *series, const Attempt *attempt, Cycle *cycle, double wait) {
    g_autofree float *clean = g_new(float, attempt->to - attempt->from);
    guint count = 0;
    for (guint i = attempt->from; i < attempt->to; i++) {
        const Interval *at = &series->at[i];
        if (is_plain(series, i) && (wait > 0 || !cycle->waits[i]))
            clean[count++] = (float)((at->seconds - wait * cycle->waits[i]) / at->steps);
    }
    guint window = MIN(count, (guint)ROLLING_WINDOW);
    g_autofree float *trailing = g_new(float, count);
    rolling_low_median(clean, count, trailing);
    for (guint i = attempt->from, before = 0; i < attempt->to; i++) {
        cycle->floor[i] = count == 0 ? NAN
                                     : fmaxf(trailing[MAX(before, window) - 1],
                                             trailing[MIN(before + window, count) - 1]);
        before += is_plain(series, i) && (wait > 0 || !cycle->waits[i]);
    }
}

/* Returns whether the waits are there in most rounds, and large enough to matter. */
static bool measure(const Series *series, Cycle *cycle) {
    guint clean = 0;
    for (guint i = 0; i < series->count; i++)
        clean += !cycle->waits[i];
    double known =
        clean * CLEAN_PART >= series->count ? 0 : wait_by_difference(series, cycle->waits);
    for (guint a = 0; a < series->attempts->len; a++)
        fit_floor(series, series_attempt(series, a), cycle, known);
    g_autoptr(GArray) sizes = values_new();
    Mean pace = {0};
    Mean resolution = {0};
    for (guint i = 0; i < series->count; i++) {
        const Interval *at = &series->at[i];
        if (!cycle->waits[i] || !is_plain(series, i) || at->steps % cycle->period == 0)
            continue;
        values_add(sizes, (at->seconds - (double)cycle->floor[i] * at->steps) / cycle->waits[i]);
        mean_add(&pace, cycle->floor[i], 1);
        mean_add(&resolution, at->resolution, 1);
    }
    cycle->wait = quantile_of(sizes, USUAL);
    return mean_of(pace) > 0 &&
           cycle->wait >= fmax(LEAST_WAIT, LEAST_COST * cycle->period) * mean_of(pace) &&
           cycle->wait > LEAST_TICKS * mean_of(resolution) &&
           quantile_of(sizes, SMALL_WAITS) >= SMALL_SHARE * cycle->wait;
}

/* Returns whether the forecasts hold over the whole run. */
static bool foretell_waits(const Series *series, Axis axis, uint8_t *waits) {
    g_autofree Beat *beats = beats_of(series, 0, series->count);
    lay_out(beats, series->at, series->count, axis);
    return is_sure(fold_at(beats, series->count, axis.period, waits));
}

Cycle cycle_find(const Series *series) {
    Axis axis = choose_axis(series);
    if (!axis.period || axis.unit > G_MAXINT / FOLD_LONGEST)
        return (Cycle){0};
    Cycle cycle = {.period = axis.period * axis.unit,
                   .waits = g_new0(uint8_t, series->count),
                   .floor = g_new0(float, series->count)};
    if (!foretell_waits(series, axis, cycle.waits) || !measure(series, &cycle))
        cycle_clear(&cycle);
    return cycle;
}

void cycle_clear(Cycle *cycle) {
    g_free(cycle->waits);
    g_free(cycle->floor);
    *cycle = (Cycle){0};
}
