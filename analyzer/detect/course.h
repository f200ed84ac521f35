/* The course of one attempt's pace, at a size that the searches can afford. shift.c explains it as
 * a staircase, drift.c as a slope, and level.c chooses between them. */
#pragma once

#include "analyzer/detect/ledger.h"
#include "analyzer/detect/stretch.h"
#include "analyzer/stats/line.h"
#include "analyzer/stats/segments.h"

static const double LEAST_UNEVEN_SHIFT = 1.5; /* under a ramp, or with no edge: less is wander */

/* What the attempts of a run add to. */
typedef struct {
    Ledger *ledger;
    GArray *stretches;               /* of Stretch */
    double costliest[PATTERN_KINDS]; /* the most that one attempt has lost to each */
} Outcome;

typedef struct {
    Series *series;
    Attempt *attempt;
    Outcome *outcome;
    guint block;  /* intervals a point */
    size_t count; /* of points */
    double *step, *pace, *log_pace;
    double least_shown;  /* the least change in log pace that the log can show */
    double least_change; /* and that makes a shift */
} Course;

/* Intervals at one pace. */
typedef struct {
    guint from, to;
    double pace, steps;
} Plateau;

Course course_of(Series *series, Attempt *attempt, Outcome *outcome);
void course_clear(Course *course);

/* The steps from the attempt's first interval to the middle of this one. */
double course_step_of(const Course *course, guint i);

/* Its weight is their steps. */
Mean course_pace_over(const Course *course, guint from, guint to);

/* Fills one plateau for each segment of the points. */
void course_plateaus(const Course *course, const Segments *segments, Plateau *plateaus);

void course_keep_stretch(const Course *course, Plateau plateau, StretchKind kind);

/* Claims what the series' `level` has beyond the attempt's healthy pace. Several attempts' changes
 * make one finding, which the costliest describes: returns the pattern if it is this one so far. */
Pattern *course_charge(const Course *course, PatternKind kind, guint first, guint last,
                       guint focus);

/* Each sets the attempt's healthy pace and levels, keeps its stretches, and charges the loss. */
void shift_settle(const Course *course, const Segments *segments, bool sudden);
void drift_settle(const Course *course, const Segments *segments, Line line);

/* The line's squared error in log pace, or INFINITY if there is no sure and steady climb. */
double drift_misfit(const Course *course, Line line);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Course, course_clear)
