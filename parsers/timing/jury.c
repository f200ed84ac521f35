/* Each meaning starts with odds from the column's name and from the pace that it would imply.
 * Agreement with another column outweighs both. */
#include "parsers/timing/jury.h"

#include "parsers/model/values.h"

enum {
    MOST_MEANINGS = 12,
    PLAINLY_MANY = 20, /* so many moves in one direction are no accident */
};

static const double LEAST_COVER =
    0.3; /* of the clock, by a timer that leaves loading or validation out */
static const double SLOWEST_PACE = 3e6; /* seconds: a month */
static const double LOOSE_SUPPORT = 0.3;
static const double AGREEMENT_ODDS = 30;
static const double AGAINST_ITS_NAME = 0.04; /* odds that "step time" covers many steps */
static const double AGAINST_A_HINT = 0.3;    /* that "elapsed" covers one */
static const double BARE_TIME_ODDS = 2;      /* that "time" does */
static const double UNSAID_MILLISECONDS = 0.05;
static const double UNSAID_MINUTES = 0.005;
static const double FOLLOWS_SPAN_ODDS = 20;
static const double COUNTS_DOWN_ODDS = 100;
static const double NEARLY_AS_LIKELY = 0.15;
static const double CONSTANT_BELIEF = 0.4; /* a coarse timer can be constant; so is a setting */
static const double FLUSH_SECONDS = 0.02;  /* lines closer than this may be stamped from a buffer */

typedef struct {
    Field field;
    double scale;
    Pace pace;
    double odds;
} Meaning;

typedef struct {
    Meaning at[MOST_MEANINGS];
    guint count;
} Meanings;

/* How common a pace is among real runs: log-normal, and wide. */
static double plausibility(Unit unit, double pace) {
    static const struct {
        double seconds, spread;
    } usual[UNIT_COUNT] = {
        [UNIT_STEP] = {0.45, 2}, [UNIT_EPOCH] = {40, 3.5}, [UNIT_SAMPLE] = {0.005, 2.5},
        [UNIT_LINE] = {2, 3},    [UNIT_TOKEN] = {3e-5, 3}, [UNIT_EPISODE] = {2, 3},
        [UNIT_ROUND] = {20, 3}};
    return exp(-pow(log(pace / usual[unit].seconds) / usual[unit].spread, 2) / 2);
}

static void propose(Meanings *meanings, const Progression *progression, const Witness *witness,
                    Field field, double odds) {
    const double scales[] = {witness->unit > 0 ? witness->unit : 1, 1e-3, 60};
    const double scale_odds[] = {1, UNSAID_MILLISECONDS, UNSAID_MINUTES};
    Pace pace = pace_if(progression, witness->numbers, &witness->behaviour, field);
    for (size_t i = 0; pace.usual > 0 && i < (witness->unit > 0 ? 1 : G_N_ELEMENTS(scales)); i++) {
        double scale = scales[i];
        Pace scaled = {pace.usual * scale, pace.mean * scale, pace.per_line * scale,
                       pace.intervals};
        meanings->at[meanings->count++] = (Meaning){
            field, scale, scaled,
            odds * scale_odds[i] * fmax(plausibility(progression->unit, scaled.usual), 1e-9)};
    }
}

/* Of one step, or of all since the number before? */
static void propose_timers(Meanings *meanings, const Progression *progression,
                           const Witness *witness) {
    const Behaviour *behaviour = &witness->behaviour;
    bool per_step = witness->claim == FIELD_LAST || witness->claim == FIELD_WINDOW;
    Field single = behaviour->settles               ? FIELD_MEAN
                   : witness->claim == FIELD_WINDOW ? FIELD_WINDOW
                                                    : FIELD_LAST;
    if (!(behaviour->spacing > 1)) {
        propose(meanings, progression, witness, single, 1);
        return;
    }
    double single_odds = per_step || behaviour->settles ? 1
                         : behaviour->once_an_epoch     ? AGAINST_ITS_NAME
                         : witness->claim == FIELD_TIME ? BARE_TIME_ODDS
                                                        : AGAINST_A_HINT;
    propose(meanings, progression, witness, single, single_odds);
    propose(meanings, progression, witness, FIELD_INTERVAL,
            per_step || behaviour->settles ? AGAINST_ITS_NAME
            : behaviour->follows_span      ? FOLLOWS_SPAN_ODDS
                                           : 1);
}

/* It takes more to show that of a time that is named for a step or an epoch. */
static bool accumulates(const Witness *witness) {
    const Behaviour *behaviour = &witness->behaviour;
    bool is_open = witness->claim == FIELD_TIME || witness->claim == FIELD_ELAPSED;
    return behaviour->growth > (is_open ? 0.5 : 0.75) ||
           (is_open && behaviour->rises >= PLAINLY_MANY);
}

static Meanings meanings_of(const Progression *progression, const Witness *witness) {
    Meanings meanings = {0};
    const Behaviour *behaviour = &witness->behaviour;
    Field claim = witness->claim;
    if (witness->sworn || claim == FIELD_CLOCK || claim == FIELD_RATE || claim == FIELD_ETA) {
        propose(&meanings, progression, witness, claim, 1);
    } else if (claim == FIELD_SAMPLE_RATE) {
        propose(&meanings, progression, witness, FIELD_RATE, 1); /* believed only if confirmed */
    } else if (accumulates(witness)) {
        propose(&meanings, progression, witness, FIELD_ELAPSED, 1);
    } else {
        propose_timers(&meanings, progression, witness);
        if (behaviour->counts_down && claim != FIELD_LAST && claim != FIELD_WINDOW)
            propose(&meanings, progression, witness, FIELD_ETA, COUNTS_DOWN_ODDS);
        if (behaviour->rises > 0)
            propose(&meanings, progression, witness, FIELD_ELAPSED,
                    claim == FIELD_ELAPSED ? 1 : AGAINST_ITS_NAME);
    }
    double sum = 0;
    for (guint i = 0; i < meanings.count; i++)
        sum += meanings.at[i].odds;
    for (guint i = 0; i < meanings.count; i++)
        meanings.at[i].odds /= sum;
    return meanings;
}

static bool is_clock(Field field) {
    return field == FIELD_CLOCK || field == FIELD_ELAPSED;
}

static bool is_timer(Field field) {
    return field == FIELD_LAST || field == FIELD_WINDOW || field == FIELD_MEAN ||
           field == FIELD_INTERVAL;
}

/* Two timers on one line, or two timestamps, would agree under any meaning. */
static bool are_independent(const Witness *a, const Meaning *as, const Witness *b,
                            const Meaning *bs) {
    if (a == b || (as->field == FIELD_CLOCK && bs->field == FIELD_CLOCK) ||
        (as->field == FIELD_RATE && bs->field == FIELD_RATE))
        return false;
    double spacings = a->behaviour.spacing / b->behaviour.spacing;
    return !is_timer(as->field) || !is_timer(bs->field) ||
           (as->field == FIELD_INTERVAL) != (bs->field == FIELD_INTERVAL) || spacings > 2 ||
           spacings < 0.5;
}

static double agreement(const Meaning *own, const Witness *other, const Meaning *theirs) {
    double ratio = own->pace.usual / theirs->pace.usual;
    double by_means = own->pace.mean / theirs->pace.mean;
    if (fabs(log(ratio)) <= log(AGREEMENT) || fabs(log(by_means)) <= log(AGREEMENT) / 2)
        return 1;
    bool encloses = is_clock(theirs->field) || theirs->field == FIELD_ETA ||
                    (theirs->field == FIELD_INTERVAL && other->behaviour.once_an_epoch);
    return encloses && ratio >= LEAST_COVER && ratio < 1 ? LOOSE_SUPPORT : 0;
}

typedef struct {
    Witness *witnesses;
    Meanings *meanings;
    guint count;
    double most_pace; /* that the log's timestamps allow; INFINITY without any */
} Jury;

/* A time that comes once an epoch, such as its validation's, says nothing of single steps. */
static bool may_vouch(const Witness *other, const Meaning *theirs) {
    bool per_step = other->claim == FIELD_LAST || other->claim == FIELD_WINDOW;
    return per_step || !is_timer(theirs->field) || theirs->field == FIELD_INTERVAL ||
           !(other->behaviour.once_an_epoch && other->behaviour.spacing > 1);
}

static double support_for(const Jury *jury, const Witness *witness, const Meaning *meaning) {
    double support = 0;
    for (guint w = 0; w < jury->count; w++) {
        const Witness *other = &jury->witnesses[w];
        bool is_a_guess = other->claim == FIELD_SAMPLE_RATE &&
                          (witness->claim == FIELD_SAMPLE_RATE || is_timer(meaning->field));
        for (guint m = 0; !is_a_guess && m < jury->meanings[w].count; m++) {
            const Meaning *theirs = &jury->meanings[w].at[m];
            if (are_independent(witness, meaning, other, theirs) && may_vouch(other, theirs))
                support = fmax(support, theirs->odds * agreement(meaning, other, theirs));
        }
    }
    return support;
}

/* A log of every k-th step may catch just the slow ones, so those need only fit between lines. */
static bool is_possible(const Jury *jury, const Witness *witness, const Meaning *meaning) {
    bool is_sampled =
        meaning->field == FIELD_LAST && witness->claim == FIELD_LAST && witness->unit > 0;
    if (meaning->pace.usual > SLOWEST_PACE)
        return false;
    return meaning->field == FIELD_CLOCK ||
           meaning->pace.usual <= jury->most_pace * (is_sampled ? witness->behaviour.spacing : 1);
}

static void give_verdict(const Jury *jury, Witness *witness, const Meanings *meanings) {
    double odds[MOST_MEANINGS];
    double best = 0;
    for (guint m = 0; m < meanings->count; m++) {
        const Meaning *meaning = &meanings->at[m];
        double support = support_for(jury, witness, meaning);
        odds[m] = is_possible(jury, witness, meaning) * meaning->odds *
                  (1 + AGREEMENT_ODDS * support * (support + 1));
        if (odds[m] > best) {
            best = odds[m];
            witness->meaning = meaning->field;
            witness->scale = meaning->scale;
            witness->pace = meaning->pace;
            witness->support = support;
        }
    }
    for (guint m = 0; m < meanings->count; m++)
        witness->ambiguous |= odds[m] < best && odds[m] >= NEARLY_AS_LIKELY * best &&
                              fabs(log(meanings->at[m].pace.usual / witness->pace.usual)) > log(2);
    witness->belief = (best > 0) * witness->weight * (1 + witness->support) *
                      (witness->behaviour.constant ? CONSTANT_BELIEF : 1);
    if (witness->claim == FIELD_SAMPLE_RATE && !witness_is_confirmed(witness))
        witness->belief = 0;
}

/* Lines that waited in a buffer are stamped in bursts, far faster than any timer says they came. */
static bool is_stamped_late(const Jury *jury, const Witness *clock, const Meaning *stamps) {
    for (guint w = 0; stamps->pace.per_line <= FLUSH_SECONDS && w < jury->count; w++) {
        const Witness *other = &jury->witnesses[w];
        const Meaning *timer = &jury->meanings[w].at[0];
        double per_line =
            jury->meanings[w].count > 0 ? timer->pace.usual * clock->behaviour.spacing : 0;
        if (other->claim != FIELD_CLOCK && other->claim != FIELD_SAMPLE_RATE &&
            other->weight > 0.5 && !other->behaviour.once_an_epoch &&
            per_line > 4 * fmax(clock->numbers.quantum / 2, FLUSH_SECONDS))
            return true;
    }
    return false;
}

void jury_hear(const Progression *progression, Witness *witnesses, guint count) {
    g_autofree Meanings *meanings = g_new(Meanings, count + 1);
    Jury jury = {witnesses, meanings, count, INFINITY};
    for (guint w = 0; w < count; w++) {
        witnesses[w].behaviour = behaviour_of(progression, witnesses[w].numbers);
        meanings[w] = meanings_of(progression, &witnesses[w]);
    }
    for (guint w = 0; w < count; w++) {
        const Meaning *stamps = &meanings[w].at[0];
        if (witnesses[w].claim != FIELD_CLOCK || meanings[w].count == 0)
            continue;
        if (witnesses[w].behaviour.wanders || is_stamped_late(&jury, &witnesses[w], stamps))
            meanings[w].count = 0;
        else if (witnesses[w].behaviour.count * 2 > progression->count)
            jury.most_pace = AGREEMENT * AGREEMENT * fmax(stamps->pace.usual, stamps->pace.mean);
    }
    for (guint w = 0; w < count; w++)
        give_verdict(&jury, &witnesses[w], &meanings[w]);
}
