/* Slowing through each epoch, with a recovery at the next. */
#include "analyzer/detect/detectors.h"

#include "analyzer/stats/line.h"
#include "analyzer/stats/noise.h"

enum {
    LEAST_POINTS = 4,    /* intervals in a cycle: fewer have no shape */
    SHAPE_POINTS = 12,   /* enough to follow a curve, each still a mean of many */
    NOISE_POINTS = 2048, /* more would not change the estimate */
    EDGE = 4,            /* intervals on each side of an unmarked recovery, to outvote noise */
    SURE_CYCLES = 3      /* two may be alike by chance */
};

static const double LEAST_RISE = 1.15;     /* last third over first third: about 1.25 end to end */
static const double LONE_RISE = 2;         /* where only one cycle is whole */
static const double AGREEING_SHARE = 0.75; /* of the cycles; another fault may mask a few */
static const double LEAST_Z = 3.5;         /* set by simulation */
static const double SUDDEN_RECOVERY = 1.4; /* healthy steps do not speed up so much at once */
static const double RECOVERY_DEVIATIONS = 4; /* ...nor by so much of their noise */
static const double FULL_LENGTH = 0.75; /* quantile of the cycles' lengths: some are cut short */
static const double WHOLE_SHARE = 0.6;  /* of that length; a shorter cycle shows too little rise */
static const double LOWEST_START = 0.6; /* of the profile's first point: a line overshoots a bend */

/* Unmarked cycles are epochs only if these quantiles of their lengths are nearly equal. */
static const double SHORTER_CYCLES = 0.4, LONGER_CYCLES = 0.7, EVEN_LENGTHS = 1.2;

static const double BETWEEN_THIRDS = 2.0 / 3; /* of a cycle, from its first third to its last */

/* An epoch, or what looks like one. */
typedef struct {
    guint from, to;
    double early, late; /* mean pace in its first and last third */
} Cycle;

static double mean_pace(const Series *series, guint from, guint to) {
    double sum = 0;
    for (guint i = from; i < to; i++)
        sum += series->pace[i];
    return sum / (to - from);
}

static bool starts_cycle(const Series *series, guint i) {
    const Interval *interval = &series->at[i];
    if (interval->flags & STARTS_ATTEMPT || interval->epoch != NO_EPOCH)
        return interval->flags & (STARTS_ATTEMPT | STARTS_EPOCH);
    /* A log that does not mark its epochs still shows the recovery. */
    if (i < EDGE || i + EDGE > series->count ||
        series->pace[i - 1] < SUDDEN_RECOVERY * series->pace[i])
        return false;
    return mean_pace(series, i - EDGE, i) >
           fmax(SUDDEN_RECOVERY, exp(RECOVERY_DEVIATIONS * series->noise)) *
               mean_pace(series, i, i + EDGE);
}

static GArray *find_cycles(const Series *series) {
    GArray *cycles = g_array_new(FALSE, FALSE, sizeof(Cycle));
    for (guint i = 1, from = 0; i <= series->count; i++) {
        if (i < series->count && !starts_cycle(series, i))
            continue;
        guint waits = i - from > LEAST_POINTS; /* the first interval holds the wait for a batch */
        guint third = (i - from - waits + 1) / 3;
        if (i - from >= LEAST_POINTS)
            g_array_append_vals(cycles,
                                &(Cycle){from, i,
                                         mean_pace(series, from + waits, from + waits + third),
                                         mean_pace(series, i - third, i)},
                                1);
        from = i;
    }
    return cycles;
}

static double steps_into(const Series *series, const Cycle *cycle, guint i) {
    const Interval *interval = &series->at[i];
    double before = interval->epoch != NO_EPOCH
                        ? interval->epoch_step
                        : (double)interval->step - series->at[cycle->from].step + 1;
    return fmax(before - (interval->steps - 1) / 2.0, 0);
}

static bool is_whole(const Series *series, const Cycle *cycle, double length) {
    return steps_into(series, cycle, cycle->to - 1) >= WHOLE_SHARE * length;
}

static double cycle_length(const Series *series, const GArray *cycles, double share) {
    g_autoptr(GArray) lengths = values_new();
    for (guint c = 0; c < cycles->len; c++) {
        const Cycle *cycle = &g_array_index(cycles, Cycle, c);
        values_add(lengths, steps_into(series, cycle, cycle->to - 1) + 1);
    }
    return quantile_of(lengths, share);
}

/* The noise about each cycle's own trend. */
static Noise residual_noise(const Series *series, const GArray *cycles) {
    g_autoptr(GArray) residuals = values_new();
    for (guint c = 0; c < cycles->len; c++) {
        const Cycle *cycle = &g_array_index(cycles, Cycle, c);
        double slope =
            log(cycle->late / cycle->early) / (BETWEEN_THIRDS * (cycle->to - cycle->from));
        for (guint i = cycle->from + 1; i < cycle->to && residuals->len < NOISE_POINTS; i++) {
            values_add(residuals, log(series->pace[i] / cycle->early) - slope * (i - cycle->from));
        }
    }
    return noise_measure((double *)residuals->data, residuals->len, series->stride);
}

static bool is_ramp(const Series *series, const GArray *cycles, double length) {
    guint whole = 0;
    guint rising = 0;
    guint recovering = 0;
    double rise = 0;
    double points = 0;
    for (guint c = 0; c < cycles->len; c++) {
        const Cycle *cycle = &g_array_index(cycles, Cycle, c);
        if (!is_whole(series, cycle, length))
            continue;
        const Interval *late = &series->at[cycle->to - 1 - (cycle->to - cycle->from) / 4];
        double resolution = late->resolution / (float)late->steps;
        bool rises =
            cycle->late >= LEAST_RISE * cycle->early && cycle->late - cycle->early > resolution;
        whole++;
        rising += rises;
        recovering += rises && c + 1 < cycles->len &&
                      !(series->at[cycle[1].from].flags & STARTS_ATTEMPT) &&
                      cycle[1].early < (cycle->early + cycle->late) / 2;
        rise += log(cycle->late / cycle->early);
        points += (cycle->to - cycle->from) / 3.0;
    }
    bool marked = series->at[0].epoch != NO_EPOCH;
    bool even = marked || (whole >= SURE_CYCLES &&
                           cycle_length(series, cycles, LONGER_CYCLES) <
                               EVEN_LENGTHS * cycle_length(series, cycles, SHORTER_CYCLES));
    if (!even || rising < AGREEING_SHARE * whole || recovering == 0 ||
        recovering * 2 + 1 < rising || (rising == 1 && rise < log(LONE_RISE)))
        return false;
    Noise noise = residual_noise(series, cycles);
    return rise / whole >
           LEAST_Z * noise_of_difference(&noise, points / whole, points / whole) / sqrt(whole);
}

/* The mean pace, relative to each cycle's start, at a few places through the cycle. */
typedef struct {
    double x[SHAPE_POINTS], y[SHAPE_POINTS];
    size_t count;
} Profile;

static Profile fit_profile(const Series *series, const GArray *cycles, double length) {
    Mean x[SHAPE_POINTS] = {0};
    Mean y[SHAPE_POINTS] = {0};
    for (guint c = 0; c < cycles->len; c++) {
        const Cycle *cycle = &g_array_index(cycles, Cycle, c);
        if (!is_whole(series, cycle, length))
            continue;
        for (guint i = cycle->from + (cycle->to - cycle->from > LEAST_POINTS); i < cycle->to; i++) {
            double place = steps_into(series, cycle, i) / length;
            size_t bin = (size_t)fmin(place * SHAPE_POINTS, SHAPE_POINTS - 1);
            mean_add(&x[bin], place, 1);
            mean_add(&y[bin], series->pace[i] / cycle->early, 1);
        }
    }
    Profile profile = {0};
    for (size_t bin = 0; bin < SHAPE_POINTS; bin++) {
        profile.x[profile.count] = mean_of(x[bin]);
        profile.y[profile.count] = mean_of(y[bin]);
        profile.count += x[bin].weight > 0;
    }
    return profile;
}

static double profile_at(const Profile *profile, double place) {
    return polyline_at(profile->x, profile->y, profile->count, place);
}

Pattern *detect_ramp(Series *series) {
    g_autoptr(GArray) cycles = find_cycles(series);
    double length = cycle_length(series, cycles, FULL_LENGTH);
    if (cycles->len < 2 || !is_ramp(series, cycles, length))
        return NULL;
    Profile profile = fit_profile(series, cycles, length);
    if (profile.count < 2)
        return NULL;
    double start = CLAMP(line_fit(profile.x, profile.y, MAX(profile.count / 3, 2)).intercept,
                         LOWEST_START * profile.y[0], profile.y[0]);
    series->ramp = g_new(float, series->count);
    for (guint i = 0; i < series->count; i++)
        series->ramp[i] = 1;
    for (guint c = 0; c < cycles->len; c++) {
        const Cycle *cycle = &g_array_index(cycles, Cycle, c);
        for (guint i = cycle->from; i < cycle->to; i++) {
            series->ramp[i] =
                (float)fmax(profile_at(&profile, steps_into(series, cycle, i) / length) / start, 1);
            series->pace[i] /= series->ramp[i];
        }
    }
    const Cycle *first = &g_array_index(cycles, Cycle, 0);
    Pattern *pattern = series_add_pattern(series, PATTERN_RAMP, first->from,
                                          first[cycles->len - 1].to - 1, first[1].from);
    double healthy = mean_pace(series, first->from, first[cycles->len - 1].to);
    pattern->figures.healthy_pace = healthy;
    pattern->figures.slow_pace = healthy * profile_at(&profile, 1) / start;
    pattern->figures.count = cycles->len;
    pattern->figures.tentative = cycles->len < SURE_CYCLES;
    return pattern;
}

void charge_ramp(const Series *series, Ledger *ledger, Pattern *ramp) {
    double halfway = (1 + ramp->figures.slow_pace / ramp->figures.healthy_pace) / 2;
    Tally risen = {0};
    for (guint i = 0; i < series->count; i++) {
        tally_add_pace(&risen, series, i, series->level[i] * (series->ramp[i] - 1));
        if (series->ramp[i] > halfway)
            series_note_slow(series, ramp, i);
    }
    ledger_claim_pace(ledger, lost_to(ramp), &risen);
}
