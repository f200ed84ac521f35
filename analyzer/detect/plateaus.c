/* Judges each plateau by its length and its place, since only the run itself can say what is fast.
 */
#include "analyzer/detect/plateaus.h"

enum {
    WARM_UP_STEPS = 30,       /* caches and clocks settle within these, in a run of any length */
    LONG_WARM_UP_STEPS = 300, /* a compiler may take these... */
    CLIFF_EPOCHS = 3,         /* no buffer lasts so many */
};

static const double LONG_WARM_UP_SHARE = 0.1; /* ...if they are only this much of the attempt */
static const double CLIFF_RATIO = 1.5;   /* so much faster, even a short start is the true pace */
static const double HEALTHY_SHARE = 0.1; /* a shorter fast stretch is a fluke, not the true pace */
static const double HEALTHY_TIME = 0.01; /* ...as are steps that took next to no time */
static const double CLIFF_SHARE = 0.05;  /* of the steps, for such a start */
static const double LONG_CLIFF_RATIO = 1.35; /* enough, where the start is that long */

/* Then it is the data that was cold, not the compiler. */
static bool ends_first_epoch(const Course *course, const Plateau *plateau) {
    const Interval *at = course->series->at;
    int first_epoch = at[course->attempt->from].epoch;
    return plateau->to - plateau->from >= FEW_INTERVALS &&
           at[plateau->to - 1 - EPOCH_EDGE].epoch == first_epoch &&
           at[MIN(plateau->to + EPOCH_EDGE, course->attempt->to - 1)].epoch != first_epoch;
}

/* The slow first plateaus that are soon over. */
static size_t count_warm_up(const Course *course, const Plateau *plateaus, size_t count) {
    double all_steps = 0;
    for (size_t p = 0; p < count; p++)
        all_steps += plateaus[p].steps;
    if (!series_shows_start(course->series, course->attempt))
        return 0;
    double most = fmax(WARM_UP_STEPS, fmin(LONG_WARM_UP_STEPS, LONG_WARM_UP_SHARE * all_steps));
    size_t warm = 0;
    for (double steps = 0; warm + 1 < count && plateaus[warm].pace > plateaus[warm + 1].pace;
         warm++) {
        steps += plateaus[warm].steps;
        if (steps > most || (steps > WARM_UP_STEPS && ends_first_epoch(course, &plateaus[warm])))
            break;
    }
    return warm;
}

size_t plateaus_settle_warm_up(const Course *course, const Plateau *plateaus, size_t count) {
    size_t warm = count_warm_up(course, plateaus, count);
    const Series *series = course->series;
    Tally beyond = {0};
    for (guint i = plateaus[0].from; i < plateaus[warm].from; i++)
        tally_add_pace(&beyond, series, i, series->pace[i] - plateaus[warm].pace);
    ledger_claim_pace(course->outcome->ledger, spent_on(PART_STARTUP), &beyond);
    for (size_t p = 0; p < warm; p++)
        course_keep_stretch(course, plateaus[p], STRETCH_WARM_UP);
    return warm;
}

/* A paste has no more to show; in a whole log, a fast start may be a buffer that fills. */
static bool falls_off_cliff(const Series *series, const Plateau *plateaus, size_t count, Mean all) {
    int epochs = series->at[plateaus->to - 1].epoch - series->at[plateaus->from].epoch;
    if (count == 1)
        return true;
    double ratio = plateaus[1].pace / plateaus[0].pace;
    if (plateaus[count - 1].to - plateaus[0].from < PASTE_INTERVALS)
        return ratio >= CLIFF_RATIO;
    if (series->timeline->unit == UNIT_EPOCH && plateaus[0].steps >= 2 * FEW_INTERVALS)
        return true;
    bool is_long = plateaus[0].steps >= CLIFF_SHARE * all.weight || epochs >= CLIFF_EPOCHS;
    bool outlasts_an_epoch = epochs >= 1 && plateaus[0].to - plateaus[0].from >= 2 * FEW_INTERVALS;
    return is_long ? ratio >= LONG_CLIFF_RATIO : outlasts_an_epoch && ratio >= CLIFF_RATIO;
}

double plateaus_healthy_pace(const Series *series, const Plateau *plateaus, size_t count,
                             double least_ratio) {
    Mean all = {0};
    for (size_t p = 0; p < count; p++)
        mean_add(&all, plateaus[p].pace, plateaus[p].steps);
    double fastest = falls_off_cliff(series, plateaus, count, all) ? plateaus[0].pace : INFINITY;
    for (size_t p = 0; p < count; p++) {
        double steps = 0;
        for (size_t q = 0; q < count; q++)
            steps += fabs(log(plateaus[q].pace / plateaus[p].pace)) < log(least_ratio)
                         ? plateaus[q].steps
                         : 0;
        if (steps >= HEALTHY_SHARE * all.weight &&
            steps * plateaus[p].pace >= HEALTHY_TIME * all.weight * mean_of(all))
            fastest = fmin(fastest, plateaus[p].pace);
    }
    if (isinf(fastest))
        return mean_of(all);
    Mean healthy = {0};
    for (size_t p = 0; p < count; p++) {
        if (fabs(log(plateaus[p].pace / fastest)) < log(least_ratio) / 2)
            mean_add(&healthy, plateaus[p].pace, plateaus[p].steps);
    }
    return mean_of(healthy);
}
