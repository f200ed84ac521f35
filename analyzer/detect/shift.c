/* An attempt as a staircase: which plateaus are warm-up, which is the healthy pace, which are slow.
 */
#include "analyzer/detect/course.h"

enum {
    WARM_UP_STEPS = 30,       /* caches and clocks settle within these, in a run of any length */
    LONG_WARM_UP_STEPS = 300, /* a compiler may take these... */
    PASTE_INTERVALS = 100,
    INTERVALS_A_CHANGE = 30, /* of a schedule, at the least */
    LONGEST_CLUSTER = 30,    /* intervals */
    EPOCH_EDGE = 2           /* intervals by which a change may miss the epoch's end */
};

static const double LONG_WARM_UP_SHARE = 0.1; /* ...if they are only this much of the attempt */
static const double CLIFF_RATIO = 1.5;   /* so much faster, even a short start is the true pace */
static const double HEALTHY_SHARE = 0.1; /* a shorter fast stretch is a fluke, not the true pace */
static const double HEALTHY_TIME = 0.01; /* ...as are steps that took next to no time */
static const double CLIFF_SHARE = 0.05;  /* of the steps, for such a start */
static const double LONG_CLIFF_RATIO = 1.35; /* enough, where the start is that long */
static const double RECOVERED = 0.25;        /* of a spell's excess: with less left, it is over */
static const double BLIP_SHARE = 0.05;
static const double COMMON_SPIKES = 0.15;  /* of the intervals */
static const double CLEARLY_SHARPER = 1.5; /* else the earlier of two changes is where it set in */

static void set_level(Series *series, guint from, guint to, double pace) {
    for (guint i = from; i < to; i++)
        series->level[i] = (float)pace;
}

/* Then it is the data that was cold, not the compiler. */
static bool ends_first_epoch(const Course *course, const Plateau *plateau) {
    const Interval *at = course->series->at;
    int first_epoch = at[course->attempt->from].epoch;
    return at[plateau->to - MIN(plateau->to - plateau->from, 1U + EPOCH_EDGE)].epoch ==
               first_epoch &&
           at[MIN(plateau->to + EPOCH_EDGE, course->attempt->to - 1)].epoch != first_epoch;
}

/* The slow first plateaus that are soon over. */
static size_t count_warm_up(const Course *course, const Plateau *plateaus, size_t count,
                            double all_steps) {
    const Series *series = course->series;
    if (!(series->at[course->attempt->from].flags & STARTS_EPOCH) ||
        series->timeline->unit == UNIT_EPOCH)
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

static void settle_warm_up(const Course *course, const Plateau *plateaus, size_t warm) {
    const Series *series = course->series;
    Tally beyond = {0};
    for (guint i = plateaus[0].from; i < plateaus[warm].from; i++)
        tally_add_pace(&beyond, series, i, series->pace[i] - plateaus[warm].pace);
    ledger_claim_pace(course->outcome->ledger, spent_on(PART_STARTUP), &beyond);
    for (size_t p = 0; p < warm; p++)
        course_keep_stretch(course, plateaus[p], STRETCH_WARM_UP);
}

/* A paste has no more to show; in a whole log, a fast start may be a buffer that fills. */
static bool falls_off_cliff(const Plateau *plateaus, size_t count, Mean all) {
    bool is_a_paste = plateaus[count - 1].to - plateaus[0].from < PASTE_INTERVALS;
    return count == 1 || (is_a_paste ? plateaus[1].pace >= CLIFF_RATIO * plateaus[0].pace
                                     : plateaus[1].pace >= LONG_CLIFF_RATIO * plateaus[0].pace &&
                                           plateaus[0].steps >= CLIFF_SHARE * all.weight);
}

static double healthy_pace(const Plateau *plateaus, size_t count, double least_ratio) {
    Mean all = {0};
    for (size_t p = 0; p < count; p++)
        mean_add(&all, plateaus[p].pace, plateaus[p].steps);
    double fastest = falls_off_cliff(plateaus, count, all) ? plateaus[0].pace : INFINITY;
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

/* Slow plateaus in a row. */
typedef struct {
    guint from, to;
    double cost;
    double excess; /* of its slowest plateau's pace */
} Spell;

/* Where the slow spell sets in or, if it is the beginning, where it ends. */
static guint sharpest_change(const Plateau *plateaus, size_t count, Spell spell) {
    double direction = spell.from == plateaus[0].from ? -1 : 1;
    double sharpest = 0;
    guint at = direction < 0 ? spell.to : spell.from;
    for (size_t p = 1; p < count; p++) {
        double change = direction * log(plateaus[p].pace / plateaus[p - 1].pace);
        if (plateaus[p].from >= spell.from && plateaus[p].from <= spell.to &&
            change > CLEARLY_SHARPER * sharpest) {
            sharpest = change;
            at = plateaus[p].from;
        }
    }
    return at;
}

/* A size that changes all the time, as in bucketed batches, tells nothing by changing here too. */
static void note_schedule(const Series *series, Pattern *pattern) {
    const GArray *marks = series->timeline->marks;
    uint32_t from = series->at[pattern->focus - MIN(pattern->focus, 1U + EPOCH_EDGE)].record;
    uint32_t to = series->at[MIN(pattern->focus + EPOCH_EDGE, series->count - 1)].record;
    const Mark *near = NULL;
    guint changes = 0;
    for (guint m = 0; m < marks->len; m++) {
        const Mark *mark = &g_array_index(marks, Mark, m);
        bool is_change = g_str_equal(mark->name, "schedule");
        changes += is_change;
        near = is_change && mark->record >= from && mark->record <= to ? mark : near;
    }
    if (near && changes <= 1 + series->count / INTERVALS_A_CHANGE) {
        pattern_cite(pattern, near->record, near->line);
        pattern->figures.announced = near->name;
    }
}

static void describe(const Course *course, Pattern *pattern, guint settled) {
    const Series *series = course->series;
    guint end = course->attempt->to;
    const Interval *changed = &series->at[pattern->focus];
    const Interval *before = changed - 1;
    const Interval *after = &series->at[MIN(pattern->focus + EPOCH_EDGE, end - 1)];
    Figures *figures = &pattern->figures;
    figures->first_step = (double)interval_first_step(changed);
    if ((double)changed->step - before->step > GAP_STRIDES * (series->stride + 1.0)) {
        figures->unseen_from = before->step; /* a gap in a paste */
        figures->unseen_until = changed->step;
    }
    figures->speeds_up = pattern->first == settled;
    figures->returns = !figures->speeds_up && pattern->last + 1 < end;
    figures->at_epoch_start = changed->flags & STARTS_EPOCH;
    figures->first_epoch_only = figures->speeds_up && changed->epoch != NO_EPOCH &&
                                before->epoch == series->at[settled].epoch &&
                                after->epoch != before->epoch;
}

/* Where spikes are common, some fall together by chance. */
static bool is_a_cluster(const Series *series, const Plateau *plateau) {
    return series->count > PASTE_INTERVALS && plateau->to - plateau->from < LONGEST_CLUSTER &&
           series->spikes->len > COMMON_SPIKES * series->count;
}

/* A few fast intervals do not end a long slow spell. */
static bool is_a_blip(guint from, guint to, guint spell_length) {
    return to - from <= BLIP_SHARE * spell_length;
}

/* Sets each plateau's level. Returns how many spells there are, and the costliest in `worst`. */
static int settle_plateaus(const Course *course, const Plateau *plateaus, size_t count,
                           double least_ratio, Spell *worst) {
    double healthy = course->attempt->healthy;
    set_level(course->series, course->attempt->from, course->attempt->to, healthy);
    Spell spell = {0};
    int spells = 0;
    for (const Plateau *plateau = plateaus; plateau < plateaus + count; plateau++) {
        bool slow =
            plateau->pace >= healthy * least_ratio && !is_a_cluster(course->series, plateau);
        course_keep_stretch(course, *plateau, slow ? STRETCH_SLOW : STRETCH_HEALTHY);
        if (!slow)
            continue;
        set_level(course->series, plateau->from, plateau->to, plateau->pace);
        if (spells == 0 || !is_a_blip(spell.to, plateau->from, plateau->to - spell.from) ||
            plateau->pace - healthy < RECOVERED * spell.excess) {
            spell = (Spell){.from = plateau->from};
            spells++;
        }
        spell.to = plateau->to;
        spell.excess = fmax(spell.excess, plateau->pace - healthy);
        spell.cost += (plateau->pace - healthy) * plateau->steps;
        *worst = spell.cost > worst->cost ? spell : *worst;
    }
    return spells;
}

void shift_settle(const Course *course, const Segments *segments, bool sudden) {
    Attempt *attempt = course->attempt;
    Plateau all[MOST_SEGMENTS] = {0};
    course_plateaus(course, segments, all);
    double all_steps = 0;
    for (size_t p = 0; p < segments->count; p++)
        all_steps += all[p].steps;
    size_t warm = count_warm_up(course, all, segments->count, all_steps);
    settle_warm_up(course, all, warm);

    const Plateau *plateaus = all + warm;
    size_t count = segments->count - warm;
    double least_ratio = fmax(exp(course->least_change), sudden ? 1 : LEAST_UNEVEN_SHIFT);
    attempt->healthy = healthy_pace(plateaus, count, least_ratio);
    Spell worst = {0};
    int spells = settle_plateaus(course, plateaus, count, least_ratio, &worst);
    if (!(worst.cost > 0))
        return;
    worst.to = is_a_blip(worst.to, attempt->to, worst.to - worst.from) ? attempt->to : worst.to;
    Pattern *pattern = course_charge(course, PATTERN_SHIFT, worst.from, worst.to - 1,
                                     sharpest_change(plateaus, count, worst));
    if (pattern) {
        describe(course, pattern, plateaus[0].from);
        note_schedule(course->series, pattern);
        pattern->figures.count = spells;
        pattern->figures.gradual = !sudden;
        pattern->figures.clean_step =
            sudden && !pattern->figures.returns && !pattern->figures.speeds_up;
    }
}
