/* An attempt as a staircase: which plateaus are slow, and the shift that they make. */
#include "analyzer/detect/plateaus.h"

enum {
    INTERVALS_A_CHANGE = 30, /* of a schedule, at the least */
    INTERVALS_A_SCALE = 2,   /* a size that changes faster evens out within any spell */
    MANY_SPELLS = 3,         /* fewer are a change that came and went */
    LONGEST_CLUSTER = 30,    /* intervals */
};

static const double RECOVERED = 0.25; /* of a spell's excess: with less left, it is over */
static const double MILD = 2;         /* multi-scale training parts its spells by less */
static const double BLIP_SHARE = 0.05;
static const double MOST_OF_IT = 0.75;     /* of the least change, which must survive the jitter */
static const double COMMON_SPIKES = 0.15;  /* of the intervals */
static const double CLEARLY_SHARPER = 1.5; /* else the earlier of two changes is where it set in */

static void set_level(Series *series, guint from, guint to, double pace) {
    for (guint i = from; i < to; i++)
        series->level[i] = (float)pace;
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

/* A size that changes all the time, as in bucketed batches, tells nothing by changing here too. But
 * drawn at random, it does make one mild spell after another. */
static void note_schedule(const Series *series, Pattern *pattern) {
    const GArray *marks = series->timeline->marks;
    uint32_t from = series->at[pattern->focus - MIN(pattern->focus, 1U + EPOCH_EDGE)].record;
    uint32_t to = series->at[MIN(pattern->focus + EPOCH_EDGE, series->count - 1)].record;
    const Mark *near = NULL;
    const Mark *last = NULL;
    guint changes = 0;
    for (guint m = 0; m < marks->len; m++) {
        const Mark *mark = &g_array_index(marks, Mark, m);
        bool is_change = g_str_equal(mark->name, "schedule");
        changes += is_change;
        last = is_change && mark->record <= to ? mark : last;
        near = is_change && mark->record >= from && mark->record <= to ? mark : near;
    }
    bool is_rare = changes <= 1 + series->count / INTERVALS_A_CHANGE;
    bool is_chance = pattern->figures.count >= MANY_SPELLS &&
                     changes <= series->count / INTERVALS_A_SCALE &&
                     pattern->figures.slow_pace < MILD * pattern->figures.healthy_pace;
    const Mark *cause = is_rare ? near : is_chance ? last : NULL;
    if (cause) {
        pattern_cite(pattern, cause->record, cause->line);
        pattern->figures.announced = cause->name;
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

/* Small spikes stand out of a quiet stretch and not out of a rough one, which then seems slower. */
static double pace_with_jitter(const Course *course, const Plateau *plateau) {
    const Series *series = course->series;
    Mean pace = {0};
    for (guint i = plateau->from, s = 0; i < plateau->to; i++) {
        const Spike *spike = series_spike_at(series, i, &s);
        double left = spike ? ledger_left(course->outcome->ledger, spike) : 0;
        mean_add(&pace, series->pace[i] + fmin(left / series->at[i].steps, series->pace[i]),
                 series_span(series, i));
    }
    return mean_of(pace);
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
    Mean usual = {0};
    for (size_t p = 0; count > 1 && p < count; p++) {
        if (plateaus[p].pace < healthy * least_ratio)
            mean_add(&usual, pace_with_jitter(course, &plateaus[p]), plateaus[p].steps);
    }
    Spell spell = {0};
    int spells = 0;
    for (const Plateau *plateau = plateaus; plateau < plateaus + count; plateau++) {
        bool slow =
            plateau->pace >= healthy * least_ratio && !is_a_cluster(course->series, plateau) &&
            pace_with_jitter(course, plateau) >= mean_of(usual) * pow(least_ratio, MOST_OF_IT);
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
    size_t warm = plateaus_settle_warm_up(course, all, segments->count);

    const Plateau *plateaus = all + warm;
    size_t count = segments->count - warm;
    double least_ratio = fmax(exp(course->least_change), sudden ? 1 : LEAST_UNEVEN_SHIFT);
    attempt->healthy = plateaus_healthy_pace(course->series, plateaus, count, least_ratio);
    Spell worst = {0};
    int spells = settle_plateaus(course, plateaus, count, least_ratio, &worst);
    if (!(worst.cost > 0))
        return;
    worst.to = is_a_blip(worst.to, attempt->to, worst.to - worst.from) ? attempt->to : worst.to;
    Pattern *pattern = course_charge(course, PATTERN_SHIFT, worst.from, worst.to - 1,
                                     sharpest_change(plateaus, count, worst));
    if (pattern) {
        describe(course, pattern, plateaus[0].from);
        pattern->figures.count = spells;
        note_schedule(course->series, pattern);
        pattern->figures.gradual = !sudden;
        pattern->figures.clean_step =
            sudden && !pattern->figures.returns && !pattern->figures.speeds_up;
    }
}
