/* Averages an attempt down to points, and carries what is found in them back to its intervals. */
#include "analyzer/detect/course.h"

enum {
    SURE_PART = 3,     /* of the intervals: then each of the others has one nearby */
    MOST_POINTS = 2048 /* longer attempts are averaged down; their spikes are already off */
};

static const double LEAST_SHIFT = 1.15;  /* healthy runs on shared machines wander by less */
static const double SLOW_PART = 1.0 / 3; /* of the way to the worst level: plainly at work */

static guint interval_of(const Course *course, size_t point) {
    return point == course->count ? course->attempt->to
                                  : course->attempt->from + (guint)point * course->block;
}

double course_step_of(const Course *course, guint i) {
    const Interval *at = course->series->at;
    return (double)at[i].step - at[course->attempt->from].step - (at[i].steps - 1) / 2.0;
}

Mean course_pace_over(const Course *course, guint from, guint to) {
    Mean pace = {0};
    for (guint i = from; i < to; i++)
        mean_add(&pace, course->series->pace[i], series_span(course->series, i));
    return pace;
}

Course course_of(Series *series, Attempt *attempt, Outcome *outcome) {
    guint length = attempt->to - attempt->from;
    Course course = {.series = series, .attempt = attempt, .outcome = outcome};
    course.block = 1 + (length - 1) / MOST_POINTS;
    course.count = length / course.block;
    course.step = g_new0(double, 3 * course.count);
    course.pace = course.step + course.count;
    course.log_pace = course.pace + course.count;
    Mean resolution[2] = {0}; /* of the intervals whose steps are sure, and of the others */
    for (size_t p = 0; p < course.count; p++) {
        guint from = interval_of(&course, p);
        guint to = interval_of(&course, p + 1);
        course.step[p] = course_step_of(&course, from + (to - from) / 2);
        course.pace[p] = mean_of(course_pace_over(&course, from, to));
        course.log_pace[p] = log(course.pace[p]);
        const Interval *at = &series->at[from];
        mean_add(&resolution[!!(at->flags & STEPS_UNSURE)], at->resolution / at->seconds, 1);
    }
    /* The unsure ones have been given their neighbours' pace, if they have such neighbours. */
    bool few_are_sure = resolution[0].weight * SURE_PART < (double)course.count;
    course.least_shown = log1p(TICKS_TO_SHOW * mean_of(resolution[few_are_sure]));
    course.least_change =
        fmax(log(series->ramp ? LEAST_UNEVEN_SHIFT : LEAST_SHIFT), course.least_shown);
    return course;
}

void course_clear(Course *course) {
    g_clear_pointer(&course->step, g_free);
}

/* A point averages many intervals; the cut is placed among those around it. */
static guint refine_cut(const Course *course, const Segments *segments, size_t s) {
    guint cut = interval_of(course, segments->start[s]);
    double middle = exp((segments->mean[s - 1] + segments->mean[s]) / 2);
    double sign = segments->mean[s] > segments->mean[s - 1] ? 1 : -1;
    double sum = 0;
    double least = 0;
    guint best = cut - course->block;
    for (guint i = cut - course->block; course->block > 1 && i < cut + course->block; i++) {
        sum += sign * (course->series->pace[i] - middle);
        if (sum < least) {
            least = sum;
            best = i + 1;
        }
    }
    return course->block > 1 ? best : cut;
}

void course_plateaus(const Course *course, const Segments *segments, Plateau *plateaus) {
    for (size_t s = 0; s < segments->count; s++) {
        guint from = s == 0 ? course->attempt->from : plateaus[s - 1].to;
        guint to =
            s + 1 == segments->count ? course->attempt->to : refine_cut(course, segments, s + 1);
        Mean pace = course_pace_over(course, from, to);
        plateaus[s] = (Plateau){from, to, mean_of(pace), pace.weight};
    }
}

void course_keep_stretch(const Course *course, Plateau plateau, StretchKind kind) {
    const Series *series = course->series;
    g_assert(plateau.from < plateau.to);
    Stretch stretch = {.attempt = (int)(course->attempt - series_attempt(series, 0)) + 1,
                       .kind = kind,
                       .first_step = interval_first_step(&series->at[plateau.from]),
                       .last_step = series->at[plateau.to - 1].step,
                       .pace = plateau.pace};
    g_array_append_val(course->outcome->stretches, stretch);
}

Pattern *course_charge(const Course *course, PatternKind kind, guint first, guint last,
                       guint focus) {
    const Series *series = course->series;
    const Attempt *attempt = course->attempt;
    Pattern *earlier = patterns_find(series->patterns, kind);
    Pattern *pattern = earlier ? earlier : series_add_pattern(series, kind, first, last, focus);
    double worst = attempt->healthy;
    for (guint i = attempt->from; i < attempt->to; i++)
        worst = fmax(worst, series->level[i]);
    Tally lost = {0};
    Mean data[2] = {0};
    for (guint i = attempt->from; i < attempt->to; i++) {
        double beyond = series->level[i] - attempt->healthy;
        bool slow = beyond > SLOW_PART * (worst - attempt->healthy);
        tally_add_pace(&lost, series, i, beyond);
        mean_add(&data[slow], series->at[i].data_seconds / (float)series->at[i].steps, 1);
        if (slow)
            series_note_slow(series, pattern, i);
    }
    double cost = ledger_claim_pace(course->outcome->ledger, lost_to(pattern), &lost);
    if (earlier && cost <= course->outcome->costliest[kind])
        return NULL;
    course->outcome->costliest[kind] = cost;
    pattern->first = first;
    pattern->last = last;
    pattern->focus = focus;
    double slow_pace =
        kind == PATTERN_DRIFT ? worst : mean_of(course_pace_over(course, first, last + 1));
    double data_share =
        (mean_of(data[true]) - mean_of(data[false])) / (slow_pace - attempt->healthy);
    pattern->figures = figures_unknown();
    pattern->figures.attempt_seconds = cost;
    pattern->figures.healthy_pace = attempt->healthy;
    pattern->figures.slow_pace = slow_pace;
    pattern->figures.data_share = CLAMP(data_share, 0, 1);
    pattern->figures.tentative = course->count < FEW_INTERVALS;
    return pattern;
}
