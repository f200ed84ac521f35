/* Lasting changes of pace within each attempt. A staircase and a slope compete to explain them. */
#include "analyzer/detect/course.h"
#include "analyzer/detect/detectors.h"

enum {
    PASTE_POINTS = 2 * FEW_INTERVALS, /* under this, the noise is too unsure to pass any change */
    LEAST_FREQUENT = 4,               /* levels; fewer do not pass for noise */
    LEAST_EPOCHS = 2,                 /* that each of those lasts, on average */
    LEAST_STEPS = 300,                /* likewise, where the log shows no epochs */
    LEAST_LEAPS = 2,                  /* one is a shift */
    LEAST_CLIMB_POINTS = 5            /* fewer are in rising order by chance once in 24 */
};

static const double SUDDEN = 0.55;      /* a slope has a quarter of each change at its borders */
static const double SIMPLER_FIT = 1.05; /* a line has fewer parts, so it may fit this much worse */
static const double FREQUENT_RATIO = 1.35; /* between such levels; a shared machine wanders less */
static const double PLAIN_RATIO = 2;       /* with few points, only such a contrast counts */
static const double LEAP_RATIO = 1.5;      /* ...or several such, one after another */

/* A paste: a climb on nearly every line, or two groups of lines far apart. Sets `segments`. */
static bool climbs_plainly(const Course *course, Segments *segments) {
    size_t rises = 0;
    size_t leaps = 0;
    for (size_t cut = 1; cut < course->count; cut++) {
        double range[2][2] = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
        for (size_t p = 0; p < course->count; p++) {
            range[p >= cut][0] = fmin(range[p >= cut][0], course->log_pace[p]);
            range[p >= cut][1] = fmax(range[p >= cut][1], course->log_pace[p]);
        }
        double gap = fmax(range[1][0] - range[0][1], cut > 1 ? range[0][0] - range[1][1] : 0);
        if (gap >= fmax(log(PLAIN_RATIO), course->least_change) && segments->count == 1) {
            *segments = (Segments){{0, cut, course->count}, {range[0][0], range[1][0]}, 2};
        }
        rises += course->pace[cut] > course->pace[cut - 1];
        leaps += range[1][0] - range[0][1] > fmax(log(LEAP_RATIO), course->least_change);
    }
    double climb = course->log_pace[course->count - 1] - course->log_pace[0];
    return leaps >= LEAST_LEAPS ||
           (segments->count == 1 && course->count >= LEAST_CLIMB_POINTS &&
            rises + 1 == course->count && climb >= fmax(log(PLAIN_RATIO), course->least_change));
}

static size_t count_epochs(const Course *course) {
    const Series *series = course->series;
    const Interval *first = &series->at[course->attempt->from];
    const Interval *last = &series->at[course->attempt->to - 1];
    return (size_t)MAX(series->timeline->unit == UNIT_EPOCH ? last->step - first->step
                                                            : last->epoch - first->epoch,
                       0);
}

/* Every epoch does the same work, and so do a few hundred shuffled batches. So levels that outlast
 * either are not the data's noise. */
static double most_lasting_levels(const Course *course) {
    const Series *series = course->series;
    double epochs = (double)count_epochs(course);
    double steps =
        (double)series->at[course->attempt->to - 1].step - series->at[course->attempt->from].step;
    return fmax(epochs < FEW_INTERVALS ? 0 : epochs / LEAST_EPOCHS,
                series->timeline->unit == UNIT_STEP && epochs == 0 ? steps / LEAST_STEPS : 0);
}

static Segments find_segments(const Course *course) {
    const double *log_pace = course->log_pace;
    Segments segments = segments_find(log_pace, course->count, series_steps_apart(course->series),
                                      course->least_change);
    double most = most_lasting_levels(course);
    if (segments.count > 1 || most < LEAST_FREQUENT)
        return segments;
    Segments frequent = segments_find_frequent(log_pace, course->count,
                                               fmax(course->least_change, log(FREQUENT_RATIO)));
    return frequent.count >= LEAST_FREQUENT && (double)frequent.count <= most ? frequent : segments;
}

static void examine(const Course *course) {
    const double *log_pace = course->log_pace;
    Line line = line_fit(course->step, course->pace, course->count);
    Segments segments = {.start = {0, course->count}, .count = 1};
    bool drifts = false;
    bool sudden = true;
    if (course->count >= FEW_INTERVALS) {
        segments = find_segments(course);
        sudden = segments.count == 1 || segments_suddenness(&segments, log_pace) >= SUDDEN;
        double misfit = drift_misfit(course, line);
        drifts = isfinite(misfit) &&
                 (!sudden || misfit <= SIMPLER_FIT * segments_misfit(&segments, log_pace));
    }
    if (!drifts && segments.count == 1 && course->count < PASTE_POINTS)
        drifts = climbs_plainly(course, &segments);
    if (drifts) {
        drift_settle(course, &segments, line);
    } else {
        shift_settle(course, &segments, sudden);
    }
}

void detect_level(Series *series, Ledger *ledger, GArray *stretches) {
    Outcome outcome = {.ledger = ledger, .stretches = stretches};
    for (guint a = 0; a < series->attempts->len; a++) {
        g_auto(Course) course = course_of(series, series_attempt(series, a), &outcome);
        examine(&course);
    }
}
