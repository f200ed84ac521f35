/* Walks a column beside the counter. Each function is linear in the lines. */
#include "parsers/timing/testimony.h"

#include "parsers/model/values.h"

enum {
    LEAST_TICKS = 5, /* of a clock, in a difference that times anything */
    ETA_PARTS = 12,  /* an ETA jitters, so its slope is taken over this share of the lines */
    EARLY_LINES = 6, /* of an epoch, over which a running mean still moves much */
    LATE_LINES = 30,
};

static const double LEAST_FALL = 0.01; /* of a countdown's size, over half of the log */
static const double PLAIN_FALL = 0.5;  /* if it often rises, or starts over with each epoch */
static const double JITTER_SHARE = 0.3;
static const double ONE_JUMP = 0.8;     /* of the whole rise */
static const double STRAY_SHARE = 0.05; /* of a clock's moves may go back: restarts, ranks */

/* Goes from one number to the next, adding up the steps of the lines between. */
typedef struct {
    const Progression *progression;
    const double *values;
    guint next;
    const Position *at;
    double value, before; /* `before` is NAN at an attempt's start */
    double steps;
    bool crosses_epoch;
} Walk;

static Walk walk_start(const Progression *progression, Numbers numbers) {
    return (Walk){.progression = progression, .values = numbers.values, .value = NAN};
}

static bool walk_on(Walk *walk) {
    walk->before = walk->value;
    walk->steps = 0;
    walk->crosses_epoch = false;
    while (walk->next < walk->progression->count) {
        walk->at = &walk->progression->at[walk->next];
        walk->value = walk->values[walk->next++];
        if (walk->at->flags & STARTS_ATTEMPT) {
            walk->before = NAN;
            walk->steps = 0;
        }
        walk->steps += walk->at->advance;
        walk->crosses_epoch |= walk->at->flags & STARTS_EPOCH;
        if (!isnan(walk->value))
            return true;
    }
    return false;
}

/* The moves of a column from each number to the next. */
typedef struct {
    guint rises, falls, pairs;
    GArray *values, *slopes; /* a slope is per step */
    GArray *places, *steps;  /* the steps done in the epoch, and in all */
    Mean slope;
    double movement[2]; /* early and late in an epoch */
    guint moved[2];
} Moves;

static void note_move(Moves *moves, const Walk *walk, double spacing) {
    double change = walk->value - walk->before;
    double line = walk->at->done / spacing;
    moves->pairs++;
    moves->rises += change > 0;
    moves->falls += change < 0;
    values_add(moves->values, walk->value);
    values_add(moves->slopes, change / walk->steps);
    mean_add(&moves->slope, change / walk->steps, 1);
    values_add(moves->places, walk->at->done);
    values_add(moves->steps, walk->at->step);
    if (line >= EARLY_LINES / 2.0 && (line <= EARLY_LINES || line > LATE_LINES)) {
        moves->movement[line > LATE_LINES] += fabs(change);
        moves->moved[line > LATE_LINES]++;
    }
}

/* The median of the values whose places lie from `first` to `last`. */
static double level_between(const Moves *moves, const GArray *places, double first, double last) {
    g_autoptr(GArray) values = values_new();
    for (guint i = 0; i < places->len; i++) {
        double place = g_array_index(places, double, i);
        if (place >= first && place <= last)
            values_add(values, g_array_index(moves->values, double, i));
    }
    return quantile_of(values, 0.5);
}

/* A running mean falls too after a slow start, but ever more slowly. */
static bool falls_evenly(const Moves *moves, GArray *places, double least_fall) {
    if (moves->falls < LEAST_TICKS || moves->falls < moves->rises)
        return false;
    g_autoptr(GArray) shuffled = g_array_copy(places);
    const double edges[] = {quantile_of(shuffled, 0.1), quantile_of(shuffled, 0.4),
                            quantile_of(shuffled, 0.7), quantile_of(shuffled, 1)};
    double early = level_between(moves, places, edges[0], edges[1]);
    double middle = level_between(moves, places, edges[1], edges[2]);
    double late = level_between(moves, places, edges[2], edges[3]);
    double bend = (middle - late) / (early - middle);
    return bend > 0.5 && bend < 2 && early - late > middle * least_fall;
}

/* A clock rises by about its own size divided by the steps so far; a slowing timer, far less. */
static double growth_of(const Moves *moves) {
    if (moves->falls > STRAY_SHARE * moves->pairs ||
        moves->rises < 2 * STRAY_SHARE * moves->pairs || moves->rises < 2)
        return 0;
    /* The mean serves a coarse clock, but not a timer whose first value was small. */
    double mean = mean_of(moves->slope);
    bool is_one_jump = quantile_of(moves->slopes, 1) > ONE_JUMP * mean * moves->pairs;
    return fmax(is_one_jump ? 0 : mean, quantile_of(moves->slopes, 0.5)) *
           quantile_of(moves->places, 0.5) / quantile_of(moves->values, 0.5);
}

/* A running mean of n steps moves about 1/n as much as the steps do. */
static bool settles(const Moves *moves, double quantum) {
    double late = moves->movement[1] / moves->moved[1];
    return moves->moved[0] >= 3 && moves->moved[1] >= 10 &&
           moves->movement[0] / moves->moved[0] > fmax(8 * late, quantum) &&
           late < fmax(0.003 * quantile_of(moves->values, 0.5), quantum);
}

static void study_spacing(Behaviour *behaviour, const Progression *progression, Numbers numbers) {
    g_autoptr(GArray) spacings = values_new();
    g_autoptr(GArray) values = values_new();
    g_autoptr(GArray) after_few = values_new();
    guint crossings = 0;
    for (Walk walk = walk_start(progression, numbers); walk_on(&walk);) {
        values_add(spacings, walk.steps);
        values_add(values, walk.value);
        crossings += walk.crosses_epoch;
    }
    behaviour->count = values->len;
    behaviour->spacing = quantile_of(spacings, 0.5);
    behaviour->once_an_epoch = progression->count > 0 && progression->at[0].epoch != NO_EPOCH &&
                               crossings >= 0.75 * values->len;
    for (Walk walk = walk_start(progression, numbers); walk_on(&walk);) {
        if (fmin(walk.steps, walk.at->done) * 4 <= behaviour->spacing)
            values_add(after_few, walk.value);
    }
    behaviour->follows_span = quantile_of(after_few, 0.5) < quantile_of(values, 0.5) / 2;
}

static bool never_falls(const Progression *progression, Numbers numbers) {
    Walk walk = walk_start(progression, numbers);
    while (walk_on(&walk)) {
        if (walk.value < walk.before)
            return false;
    }
    return true;
}

Behaviour behaviour_of(const Progression *progression, Numbers numbers) {
    Behaviour behaviour = {0};
    study_spacing(&behaviour, progression, numbers);
    g_autoptr(GArray) values = values_new();
    g_autoptr(GArray) slopes = values_new();
    g_autoptr(GArray) places = values_new();
    g_autoptr(GArray) steps = values_new();
    Moves moves = {.values = values, .slopes = slopes, .places = places, .steps = steps};
    bool spans_epochs = behaviour.once_an_epoch || never_falls(progression, numbers);
    for (Walk walk = walk_start(progression, numbers); walk_on(&walk);) {
        if (!isnan(walk.before) && (spans_epochs || !walk.crosses_epoch))
            note_move(&moves, &walk, behaviour.spacing);
    }
    behaviour.constant = moves.pairs >= LEAST_TICKS && moves.rises + moves.falls == 0;
    behaviour.wanders = moves.falls >= LEAST_TICKS && moves.falls * 2 > moves.rises;
    behaviour.jitters = MIN(moves.rises, moves.falls) > JITTER_SHARE * moves.pairs;
    moves.places = spans_epochs ? steps : places;
    /* First, while the moves are still in order. */
    behaviour.counts_down =
        falls_evenly(&moves, moves.places, PLAIN_FALL) ||
        falls_evenly(&moves, steps, moves.falls > 3 * moves.rises ? LEAST_FALL : PLAIN_FALL);
    behaviour.growth = growth_of(&moves);
    behaviour.rises = behaviour.growth > 0 && moves.rises > 0.9 * moves.pairs ? moves.rises : 0;
    /* Nobody averages whole epochs, and their times do settle once the data is cached. */
    behaviour.settles = progression->unit != UNIT_EPOCH && settles(&moves, numbers.quantum);
    return behaviour;
}

/* Paces, with those that hold no epoch's end kept apart, as validation hides there. */
typedef struct {
    GArray *all, *inner;
    Mean mean;
} Paces;

static void paces_add(Paces *paces, double seconds, double steps, bool crosses_epoch) {
    if (!(seconds > 0 && steps > 0))
        return;
    values_add(paces->all, seconds / steps);
    values_add(paces->inner, crosses_epoch ? NAN : seconds / steps);
    mean_add(&paces->mean, seconds / steps, steps);
}

/* Returns the median change from line to line. */
static double difference(Paces *paces, Walk walk, double least_seconds, guint least_lines,
                         double sign) {
    g_autoptr(GArray) changes = values_new();
    double seconds = 0;
    double steps = 0;
    guint lines = 0;
    bool crosses_epoch = false;
    while (walk_on(&walk)) {
        double change = sign * (walk.value - walk.before);
        bool starts_over = isnan(change) || (change < 0 && (sign > 0 || walk.crosses_epoch));
        values_add(changes, starts_over ? NAN : change);
        seconds += change;
        steps += walk.steps;
        crosses_epoch |= walk.crosses_epoch;
        if (!starts_over && (seconds < least_seconds || ++lines < least_lines))
            continue;
        if (!starts_over)
            paces_add(paces, seconds, steps, crosses_epoch);
        seconds = steps = lines = crosses_epoch = false;
    }
    if (paces->all->len == 0)
        paces_add(paces, seconds, steps, crosses_epoch);
    return quantile_of(changes, 0.5);
}

Pace pace_if(const Progression *progression, Numbers numbers, const Behaviour *behaviour,
             Field meaning) {
    g_autoptr(GArray) all = values_new();
    g_autoptr(GArray) inner = values_new();
    Paces paces = {.all = all, .inner = inner};
    Walk walk = walk_start(progression, numbers);
    double per_line = NAN;
    if (meaning == FIELD_CLOCK || meaning == FIELD_ELAPSED) {
        per_line = difference(&paces, walk, LEAST_TICKS * numbers.quantum, 1, 1);
    } else if (meaning == FIELD_ETA) {
        difference(&paces, walk, LEAST_TICKS * numbers.quantum, behaviour->count / ETA_PARTS, -1);
    } else {
        while (walk_on(&walk)) {
            double seconds =
                meaning == FIELD_INTERVAL
                    ? walk.value
                    : walk.steps * (meaning == FIELD_RATE ? 1 / walk.value : walk.value);
            paces_add(&paces, isfinite(seconds) ? seconds : NAN, walk.steps, walk.crosses_epoch);
        }
    }
    bool enough_inner = inner->len >= MAX(2, all->len / 4);
    return (Pace){quantile_of(enough_inner ? inner : all, 0.5), mean_of(paces.mean), per_line,
                  all->len};
}
