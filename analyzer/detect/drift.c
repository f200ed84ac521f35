/* An attempt as a slope: whether its pace surely and steadily climbs, and what that costs. */
#include "analyzer/detect/course.h"
#include "analyzer/stats/noise.h"

enum {
    START_PARTS = 10, /* the first of so many parts gives the starting pace, past its noise */
    END_PARTS = 20,   /* the last gives the final one: shorter, as a leak climbs fastest there */
    LEAST_EPOCHS = 2  /* fewer cannot show that a new epoch does not recover */
};

static const double LEAST_DRIFT = 1.15; /* end to end; nine in ten real runs stay within 1.03 */
static const double LEAST_Z = 5;        /* set by simulation */
static const double LATE_SAG = 0.1;     /* of the rise: a climb may level off, but not turn back */
static const double NO_RISE = 1e-12;    /* seconds; keeps a level line from dividing by zero */

/* A line overshoots the start of a curve that bends, so it is held this close to the first steps.
 */
static const double LOWEST_START = 0.85, HIGHEST_START = 1.05;

static double starting_pace(const Course *course, Line line) {
    double early = mean_between(course->pace, 0, MAX(course->count / START_PARTS, 1));
    return CLAMP(line_at(line, course->step[0]), LOWEST_START * early, HIGHEST_START * early);
}

double drift_misfit(const Course *course, Line line) {
    size_t count = course->count;
    size_t third = count / 3;
    g_autofree double *residuals = g_new(double, count);
    double start = starting_pace(course, line);
    double squares = 0;
    for (size_t p = 0; p < count; p++) {
        residuals[p] = course->log_pace[p] - log(fmax(line_at(line, course->step[p]), start));
        squares += residuals[p] * residuals[p];
    }
    Noise noise = noise_measure(residuals, count, series_steps_apart(course->series));
    double early = mean_between(course->log_pace, 0, third);
    double middle = mean_between(course->log_pace, third, count - third);
    double late = mean_between(course->log_pace, count - third, count);
    double end = line_at(line, course->step[count - 1]);
    bool climbs =
        middle > early && late > middle - LATE_SAG * (late - early) &&
        log(end / start) >=
            fmax(log(course->series->ramp ? LEAST_UNEVEN_SHIFT : LEAST_DRIFT), course->least_shown);
    bool sure = late - early > LEAST_Z * noise_of_difference(&noise, (double)third, (double)third);
    return climbs && sure ? squares : INFINITY;
}

/* The line gives the levels their shape, and the time that the steps took gives their height. */
static void fit_levels(const Course *course, Line line) {
    Series *series = course->series;
    const Attempt *attempt = course->attempt;
    Mean rise = {0};
    for (guint i = attempt->from; i < attempt->to; i++) {
        series->level[i] =
            (float)fmax(line_at(line, course_step_of(course, i)) - attempt->healthy, 0);
        mean_add(&rise, series->level[i], series_span(series, i));
    }
    double mean_pace = mean_of(course_pace_over(course, attempt->from, attempt->to));
    double scale = fmax(mean_pace - attempt->healthy, 0) / fmax(mean_of(rise), NO_RISE);
    for (guint i = attempt->from; i < attempt->to; i++)
        series->level[i] = (float)(attempt->healthy + scale * series->level[i]);
}

void drift_settle(const Course *course, const Segments *segments, Line line) {
    const Series *series = course->series;
    Attempt *attempt = course->attempt;
    Plateau plateaus[MOST_SEGMENTS] = {0};
    course_plateaus(course, segments, plateaus);
    for (size_t p = 0; p < segments->count; p++)
        course_keep_stretch(course, plateaus[p], STRETCH_DRIFTING);
    attempt->healthy = starting_pace(course, line);
    fit_levels(course, line);
    guint last = attempt->to - 1;
    Pattern *pattern = course_charge(course, PATTERN_DRIFT, attempt->from, last, last);
    if (pattern) {
        size_t late = MAX(course->count / END_PARTS, 1);
        int epochs = series->at[last].epoch - series->at[attempt->from].epoch;
        pattern->figures.slow_pace =
            mean_between(course->pace, course->count - late, course->count);
        pattern->figures.may_be_ramp =
            epochs < LEAST_EPOCHS && series->timeline->unit != UNIT_EPOCH;
    }
}
