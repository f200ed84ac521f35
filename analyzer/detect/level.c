/* Lasting changes of pace within each attempt. A staircase and a slope compete to explain them. */
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/segments.h"

enum {
    MOST_POINTS =
        2048, /* longer attempts are averaged down to this; their spikes are already off */
    WARM_UP_STEPS = 30,
    LONG_WARM_UP_STEPS = 300, /* ...if they are also under a tenth of the attempt */
};

static const double LEAST_SHIFT = 1.2;
static const double LEAST_SHIFT_UNDER_RAMP = 1.5; /* epochs ramp unevenly */
static const double LEAST_DRIFT = 1.25;
static const double DRIFT_Z = 5;
static const double SUDDEN = 0.55;
static const double CLIFF_RATIO =
    1.5;                             /* a start this much faster is the true pace, however short */
static const double PLAIN_RATIO = 2; /* with few points, only such a contrast counts */
static const double HEALTHY_SHARE = 0.1; /* a shorter fast stretch is a fluke, not the true pace */

/* The most that one attempt has lost to each kind of pattern so far. */
typedef struct {
    double seconds[PATTERN_KINDS];
} Costliest;

/* An attempt's pace, at a size that the searches can afford. */
typedef struct {
    Series *series;
    Attempt *attempt;
    Costliest *costliest;
    guint block; /* intervals a point */
    size_t count;
    double *step, *pace, *log_pace;
    double least_change;
} Points;

static guint interval_of(const Points *points, size_t point) {
    return point == points->count ? points->attempt->to
                                  : points->attempt->from + (guint)point * points->block;
}

static double middle_step(const Series *series, const Attempt *attempt, guint i) {
    return (double)series->at[i].step - series->at[attempt->from].step -
           (series->at[i].steps - 1) / 2.0;
}

static Mean pace_over(const Series *series, guint from, guint to) {
    Mean pace = {0};
    for (guint i = from; i < to; i++)
        mean_add(&pace, series->pace[i], series_span(series, i));
    return pace;
}

static Points gather(Series *series, Attempt *attempt) {
    guint length = attempt->to - attempt->from;
    Points points = {.series = series, .attempt = attempt, .block = 1 + (length - 1) / MOST_POINTS};
    points.count = length / points.block;
    points.step = g_new0(double, 3 * points.count);
    points.pace = points.step + points.count;
    points.log_pace = points.pace + points.count;
    double resolution = 0;
    for (size_t p = 0; p < points.count; p++) {
        guint from = interval_of(&points, p);
        guint to = interval_of(&points, p + 1);
        points.step[p] = middle_step(series, attempt, from + (to - from) / 2);
        points.pace[p] = mean_of(pace_over(series, from, to));
        points.log_pace[p] = log(points.pace[p]);
        resolution += series->at[from].resolution / series->at[from].seconds / (double)points.count;
    }
    points.least_change =
        fmax(log(series->ramp ? LEAST_SHIFT_UNDER_RAMP : LEAST_SHIFT), log1p(1.1 * resolution));
    return points;
}

/* Several attempts' changes make one finding, which the costliest describes. Returns the pattern
 * if this attempt is that one so far. */
static Pattern *charge(const Points *points, PatternKind kind, guint first, guint last,
                       guint focus) {
    Series *series = points->series;
    const Attempt *attempt = points->attempt;
    Pattern *pattern = patterns_find(series->patterns, kind);
    bool is_first = !pattern;
    pattern = pattern ? pattern : series_add_pattern(series, kind, first, last, focus);
    double before = account_total(&pattern->lost);
    double worst = attempt->healthy;
    for (guint i = attempt->from; i < attempt->to; i++)
        worst = fmax(worst, series->level[i]);
    Mean data[2] = {0};
    for (guint i = attempt->from; i < attempt->to; i++) {
        double beyond = series->level[i] - attempt->healthy;
        bool slow = beyond > (worst - attempt->healthy) / 3;
        series_charge_pace(series, &pattern->lost, i, beyond * series_span(series, i));
        mean_add(&data[slow], series->at[i].data_seconds / (float)series->at[i].steps, 1);
        if (slow)
            series_note_slow(series, pattern, i);
    }
    double cost = account_total(&pattern->lost) - before;
    if (!is_first && cost <= points->costliest->seconds[kind])
        return NULL;
    *pattern = (Pattern){kind, figures_unknown(), pattern->lost, NAN, true, first, last, focus,
                         0,    pattern->slow};
    double slow_pace = kind == PATTERN_DRIFT ? worst : mean_of(pace_over(series, first, last + 1));
    points->costliest->seconds[kind] = cost;
    pattern->figures.attempt_seconds = cost;
    pattern->figures.healthy_pace = attempt->healthy;
    pattern->figures.slow_pace = slow_pace;
    pattern->figures.data_share =
        CLAMP((mean_of(data[1]) - mean_of(data[0])) / (slow_pace - attempt->healthy), 0, 1);
    pattern->figures.tentative = points->count < FEW_INTERVALS;
    return pattern;
}

static void set_level(Series *series, guint from, guint to, double pace) {
    for (guint i = from; i < to; i++)
        series->level[i] = (float)pace;
}

/* A stretch of intervals at one pace. */
typedef struct {
    guint from, to;
    double pace, steps;
} Plateau;

/* A point averages many intervals; the cut is placed among those around it. */
static guint refine_cut(const Points *points, const Segments *segments, size_t s) {
    guint cut = interval_of(points, segments->start[s]);
    double middle = exp((segments->mean[s - 1] + segments->mean[s]) / 2);
    double sign = segments->mean[s] > segments->mean[s - 1] ? 1 : -1;
    double sum = 0;
    double least = 0;
    guint best = cut - points->block;
    for (guint i = cut - points->block; points->block > 1 && i < cut + points->block; i++) {
        sum += sign * (points->series->pace[i] - middle);
        if (sum < least) {
            least = sum;
            best = i + 1;
        }
    }
    return points->block > 1 ? best : cut;
}

static size_t to_plateaus(const Points *points, const Segments *segments, Plateau *plateaus) {
    for (size_t s = 0; s < segments->count; s++) {
        guint from = s == 0 ? points->attempt->from : plateaus[s - 1].to;
        guint to =
            s + 1 == segments->count ? points->attempt->to : refine_cut(points, segments, s + 1);
        Mean pace = pace_over(points->series, from, to);
        plateaus[s] = (Plateau){from, to, mean_of(pace), pace.weight};
    }
    return segments->count;
}

/* Slow first plateaus that are soon over. Returns how many, having charged them to start-up. */
static size_t drop_warm_up(const Points *points, const Plateau *plateaus, size_t count,
                           double all_steps) {
    Series *series = points->series;
    bool from_start = series->at[points->attempt->from].flags & STARTS_EPOCH &&
                      series->timeline->unit != UNIT_EPOCH;
    size_t warm = 0;
    for (double steps = 0;
         from_start && warm + 1 < count && plateaus[warm].pace > plateaus[warm + 1].pace; warm++) {
        steps += plateaus[warm].steps;
        if (steps > fmax(WARM_UP_STEPS, fmin(LONG_WARM_UP_STEPS, all_steps / 10)))
            break;
    }
    for (guint i = plateaus[0].from; i < plateaus[warm].from; i++) {
        series_charge_pace(series, &series->startup, i,
                           (series->pace[i] - plateaus[warm].pace) * series_span(series, i));
    }
    return warm;
}

static double healthy_pace(const Plateau *plateaus, size_t count, double all_steps,
                           double least_ratio) {
    bool falls_off_cliff = count == 1 || plateaus[1].pace >= CLIFF_RATIO * plateaus[0].pace;
    double fastest = falls_off_cliff ? plateaus[0].pace : INFINITY;
    for (size_t p = 0; p < count; p++) {
        double steps = 0;
        for (size_t q = 0; q < count; q++)
            steps += plateaus[q].pace < plateaus[p].pace * least_ratio ? plateaus[q].steps : 0;
        if (steps >= HEALTHY_SHARE * all_steps)
            fastest = fmin(fastest, plateaus[p].pace);
    }
    Mean healthy = {0};
    for (size_t p = 0; p < count; p++) {
        if (fabs(log(plateaus[p].pace / fastest)) < log(least_ratio) / 2)
            mean_add(&healthy, plateaus[p].pace, plateaus[p].steps);
    }
    return mean_of(healthy);
}

static void describe_shift(const Series *series, Pattern *pattern, const Attempt *attempt,
                           guint settled, size_t stretches) {
    bool begins_slow = pattern->first == settled;
    const Interval *changed = &series->at[pattern->focus];
    pattern->figures.first_step = (double)changed->step - changed->steps + 1;
    pattern->figures.count = (double)stretches;
    if ((double)changed->step - changed[-1].step >
        3.0 * series->stride + 3) { /* a gap in a paste */
        pattern->figures.unseen_from = changed[-1].step;
        pattern->figures.unseen_until = changed->step;
    }
    pattern->figures.speeds_up = begins_slow;
    pattern->figures.returns = !begins_slow && pattern->last + 1 < attempt->to;
    pattern->figures.at_epoch_start = changed->flags & STARTS_EPOCH;
    pattern->figures.first_epoch_only =
        begins_slow && changed->epoch != NO_EPOCH &&
        changed[-1].epoch == series->at[settled].epoch &&
        changed[MIN(2, attempt->to - 1 - pattern->focus)].epoch != changed[-1].epoch;
}

/* Where the slow stretch sets in or, if it is the beginning, where it ends. */
static guint sharpest_change(const Plateau *plateaus, size_t count, Plateau stretch) {
    double direction = stretch.from == plateaus[0].from ? -1 : 1;
    double sharpest = 0;
    guint at = direction < 0 ? stretch.to : stretch.from;
    for (size_t p = 1; p < count; p++) {
        double change = direction * log(plateaus[p].pace / plateaus[p - 1].pace);
        if (plateaus[p].from >= stretch.from && plateaus[p].from <= stretch.to &&
            change > 1.5 * sharpest) {
            sharpest = change;
            at = plateaus[p].from;
        }
    }
    return at;
}

static void settle_shift(const Points *points, const Segments *segments, bool sudden) {
    Series *series = points->series;
    Attempt *attempt = points->attempt;
    Plateau all[MOST_SEGMENTS] = {0};
    size_t count = to_plateaus(points, segments, all);
    double all_steps = pace_over(series, attempt->from, attempt->to).weight;
    const Plateau *plateaus = all + drop_warm_up(points, all, count, all_steps);
    count -= (size_t)(plateaus - all);
    double least_ratio = sudden ? exp(points->least_change)
                                : fmax(exp(points->least_change), LEAST_SHIFT_UNDER_RAMP);
    attempt->healthy = healthy_pace(plateaus, count, all_steps, least_ratio);
    set_level(series, attempt->from, attempt->to, attempt->healthy);
    Plateau stretch = {0}; /* with its cost in place of a pace */
    Plateau worst = {0};
    size_t stretches = 0;
    for (size_t p = 0; p < count; p++) {
        if (plateaus[p].pace < attempt->healthy * least_ratio) {
            stretch.pace = 0;
            continue;
        }
        set_level(series, plateaus[p].from, plateaus[p].to, plateaus[p].pace);
        stretches += stretch.pace == 0;
        stretch =
            (Plateau){stretch.pace > 0 ? stretch.from : plateaus[p].from, plateaus[p].to,
                      stretch.pace + (plateaus[p].pace - attempt->healthy) * plateaus[p].steps, 0};
        worst = stretch.pace > worst.pace ? stretch : worst;
    }
    Pattern *pattern = stretches ? charge(points, PATTERN_SHIFT, worst.from, worst.to - 1,
                                          sharpest_change(plateaus, count, worst))
                                 : NULL;
    if (pattern) {
        describe_shift(series, pattern, attempt, plateaus[0].from, stretches);
        pattern->figures.gradual = !sudden;
    }
}

static double mean_between(const double *values, size_t from, size_t to) {
    double sum = 0;
    for (size_t i = from; i < to; i++)
        sum += values[i];
    return sum / (double)(to - from);
}

/* A line overshoots the start of a curve that bends, so the first steps bound it. */
static double starting_pace(const Points *points, Line line) {
    double early = mean_between(points->pace, 0, MAX(points->count / 10, 1));
    return CLAMP(line.intercept + line.slope * points->step[0], 0.85 * early, 1.05 * early);
}

static void settle_drift(const Points *points, Line line) {
    Series *series = points->series;
    Attempt *attempt = points->attempt;
    attempt->healthy = starting_pace(points, line);
    Mean rise = {0};
    for (guint i = attempt->from; i < attempt->to; i++) {
        series->level[i] = (float)fmax(
            line.intercept + line.slope * middle_step(series, attempt, i) - attempt->healthy, 0);
        mean_add(&rise, series->level[i], series_span(series, i));
    }
    double scale =
        fmax(mean_of(pace_over(series, attempt->from, attempt->to)) - attempt->healthy, 0) /
        fmax(mean_of(rise), 1e-12);
    for (guint i = attempt->from; i < attempt->to; i++)
        series->level[i] = (float)(attempt->healthy + scale * series->level[i]);
    Pattern *pattern =
        charge(points, PATTERN_DRIFT, attempt->from, attempt->to - 1, attempt->to - 1);
    if (pattern) {
        double late =
            mean_between(points->pace, points->count - MAX(points->count / 20, 1), points->count);
        int epochs = series->at[attempt->to - 1].epoch - series->at[attempt->from].epoch;
        pattern->figures.slow_pace = late;
        pattern->figures.may_be_ramp = epochs < 2 && series->timeline->unit != UNIT_EPOCH;
    }
}

/* The line's squared error in log pace, or INFINITY if there is no sure and steady climb. */
static double drift_misfit(const Points *points, Line line) {
    size_t third = points->count / 3;
    g_autofree double *residuals = g_new(double, points->count);
    double start = starting_pace(points, line);
    double squares = 0;
    for (size_t p = 0; p < points->count; p++) {
        residuals[p] =
            points->log_pace[p] - log(fmax(line.intercept + line.slope * points->step[p], start));
        squares += residuals[p] * residuals[p];
    }
    Noise noise = noise_measure(residuals, points->count, points->series->stride);
    double early = mean_between(points->log_pace, 0, third);
    double middle = mean_between(points->log_pace, third, points->count - third);
    double late = mean_between(points->log_pace, points->count - third, points->count);
    double end = line.intercept + line.slope * points->step[points->count - 1];
    bool climbs = middle > early && late > middle - (late - early) / 10 &&
                  log(end / start) >= fmax(log(LEAST_DRIFT), points->least_change);
    return climbs && late - early >
                         DRIFT_Z * noise_of_difference(&noise, (double)third, (double)third)
               ? squares
               : INFINITY;
}

/* A paste: a climb on nearly every line, or two groups of lines far apart. Sets `segments`. */
static bool climbs_plainly(const Points *points, Segments *segments) {
    size_t rises = 0;
    size_t leaps = 0;
    for (size_t cut = 1; cut < points->count; cut++) {
        double range[2][2] = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
        for (size_t p = 0; p < points->count; p++) {
            range[p >= cut][0] = fmin(range[p >= cut][0], points->log_pace[p]);
            range[p >= cut][1] = fmax(range[p >= cut][1], points->log_pace[p]);
        }
        double gap = fmax(range[1][0] - range[0][1], cut > 1 ? range[0][0] - range[1][1] : 0);
        if (gap >= fmax(log(PLAIN_RATIO), points->least_change) && segments->count == 1) {
            *segments = (Segments){{0, cut, points->count}, {range[0][0], range[1][0]}, 2};
        }
        rises += points->pace[cut] > points->pace[cut - 1];
        leaps += range[1][0] - range[0][1] > fmax(log(1.5), points->least_change);
    }
    double climb = points->log_pace[points->count - 1] - points->log_pace[0];
    return leaps >= 2 ||
           (segments->count == 1 && points->count >= 5 && rises + 1 == points->count &&
            climb >= fmax(log(PLAIN_RATIO), points->least_change));
}

static void examine(Series *series, Attempt *attempt, Costliest *costliest) {
    Points points = gather(series, attempt);
    points.costliest = costliest;
    Line line = stats_fit_line(points.step, points.pace, points.count);
    Segments segments = {.start = {0, points.count}, .count = 1};
    bool drifts = false;
    bool sudden = true;
    if (points.count >= FEW_INTERVALS) {
        segments =
            segments_find(points.log_pace, points.count, series->stride, points.least_change);
        sudden = segments.count == 1 || segments_suddenness(&segments, points.log_pace) >= SUDDEN;
        double misfit = drift_misfit(&points, line);
        drifts = isfinite(misfit) &&
                 (!sudden || misfit <= 1.05 * segments_misfit(&segments, points.log_pace));
    }
    if (!drifts && segments.count == 1 && points.count < 2 * (size_t)FEW_INTERVALS)
        drifts = climbs_plainly(&points, &segments);
    if (drifts) {
        settle_drift(&points, line);
    } else {
        settle_shift(&points, &segments, sudden);
    }
    g_free(points.step);
}

void detect_level(Series *series) {
    Costliest costliest = {0};
    for (guint a = 0; a < series->attempts->len; a++)
        examine(series, series_attempt(series, a), &costliest);
    Pattern *ramp = patterns_find(series->patterns, PATTERN_RAMP);
    double halfway = ramp ? (1 + ramp->figures.slow_pace / ramp->figures.healthy_pace) / 2 : 0;
    for (guint i = 0; ramp && i < series->count; i++) {
        series_charge_pace(series, &ramp->lost, i,
                           series->level[i] * (series->ramp[i] - 1) * series_span(series, i));
        if (series->ramp[i] > halfway)
            series_note_slow(series, ramp, i);
    }
}
