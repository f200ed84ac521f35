/* Hears the fields before a jury, and then chooses between the best timer and the timestamps. */
#include "parsers/timing/plan.h"

#include "parsers/model/values.h"

static const double PLAINLY_AHEAD = 1.1;       /* of a timer, where one tick is less than that */
static const double FAR_AHEAD = 2;             /* more than a validation would add */
static const double PAUSE = 4;                 /* times the usual gap between lines */
static const guint LONGEST_PATCHWORK = 16;     /* lines */
static const double LEAST_COPIED_TICKS = 1000; /* coarser times may be equal by rounding */
static const double WINDOWS_TICK = 1.0 / 64;   /* seconds */
static const double OFTEN = 0.05;              /* of the lines */
static const double ROUNDING = 0.02; /* between figures that a log derives from each other */

typedef struct {
    const Progression *progression;
    Reading *at;
    guint count;
    const LinePlan *plan;
    Witness witnesses[FIELD_COUNT]; /* `belief` is 0 for a field that is missing or disbelieved */
} Head;

static bool mostly_has(const Head *head, Field field) {
    guint count = 0;
    for (guint i = 0; i < head->count; i++)
        count += reading_has(&head->at[i], field);
    return count * 2 > head->count;
}

static double median_value(const Head *head, Field field) {
    g_autoptr(GArray) values = values_new();
    for (guint i = 0; i < head->count; i++)
        values_add(values, reading_get(&head->at[i], field));
    return quantile_of(values, 0.5);
}

static void study_quanta(LinePlan *plan, const Head *head) {
    for (Field field = 0; field < FIELD_COUNT; field++) {
        plan->quantum[field] = INFINITY;
        for (guint i = 0; i < head->count; i++) {
            if (reading_has(&head->at[i], field))
                plan->quantum[field] =
                    fmin(plan->quantum[field], head->at[i].number[field].quantum);
        }
    }
}

static double change(const Head *head, guint i, Field field) {
    return reading_get(&head->at[i], field) - reading_get(&head->at[i - 1], field);
}

/* Windows prints milliseconds from a clock that moves 64 times a second. */
static bool clock_moves_in_jumps(const Head *head) {
    g_autoptr(GArray) moves = values_new();
    guint stands = 0;
    for (guint i = 1; i < head->count; i++) {
        double move = change(head, i, FIELD_CLOCK);
        stands += move == 0;
        values_add(moves, move > 0 ? move : NAN);
    }
    return stands > OFTEN * head->count && quantile_of(moves, OFTEN) > WINDOWS_TICK / 2;
}

static void hear_fields(Head *head) {
    static const Field heard[] = {FIELD_CLOCK,   FIELD_TIME, FIELD_LAST,
                                  FIELD_WINDOW,  FIELD_MEAN, FIELD_INTERVAL,
                                  FIELD_ELAPSED, FIELD_RATE, FIELD_ETA};
    g_autofree double *values = g_new(double, G_N_ELEMENTS(heard) * head->count + 1);
    Witness witnesses[G_N_ELEMENTS(heard)];
    guint count = 0;
    for (size_t f = 0; f < G_N_ELEMENTS(heard); f++) {
        Field field = heard[f];
        if (!mostly_has(head, field))
            continue;
        double *column = values + f * head->count;
        for (guint i = 0; i < head->count; i++)
            column[i] = reading_get(&head->at[i], field);
        witnesses[count++] =
            (Witness){.numbers = {column, head->plan->quantum[field]},
                      .claim = field,
                      .sworn = field != FIELD_TIME,
                      .unit = field != FIELD_TIME || !mostly_has(head, FIELD_CLOCK),
                      .weight = 1};
    }
    jury_hear(head->progression, witnesses, count);
    for (guint w = 0; w < count; w++)
        head->witnesses[witnesses[w].claim] = witnesses[w];
}

/* Some scripts never reset their meter: then an epoch's first mean is not its first step. */
static bool mean_is_sound(const Head *head) {
    for (guint i = 0; i < head->count; i++) {
        const Reading *reading = &head->at[i];
        double mean = reading_get(reading, FIELD_MEAN);
        if (head->progression->at[i].done == 1 &&
            fabs(reading_get(reading, FIELD_LAST) - mean) >
                ROUNDING * mean + 2 * head->plan->quantum[FIELD_MEAN])
            return false;
    }
    return true;
}

static bool serves(const Head *head, Field field) {
    const Witness *time = &head->witnesses[FIELD_TIME];
    return head->witnesses[field].belief > 0 || (time->belief > 0 && time->meaning == field) ||
           (field == FIELD_WINDOW && head->witnesses[FIELD_RATE].belief > 0) ||
           (field == FIELD_ELAPSED && mostly_has(head, field) && head->count == 1);
}

/* Then the timer is a part of the step, or a sample that misses the slow ones. */
static bool elapsed_runs_ahead(const Head *head, Field timer) {
    const Witness *elapsed = &head->witnesses[FIELD_ELAPSED];
    const Witness *own = &head->witnesses[timer];
    return elapsed->belief > 0 && own->belief > 0 &&
           elapsed->pace.mean > FAR_AHEAD * own->pace.mean;
}

static Field choose_timer(const LinePlan *plan, const Head *head) {
    bool every_step = plan->stride == 1 && serves(head, FIELD_LAST);
    /* A paste from deep in an epoch has a mean too coarse to difference. */
    double mean_ticks = median_value(head, FIELD_MEAN) * plan->stride * head->count /
                        (plan->quantum[FIELD_MEAN] * median_value(head, FIELD_STEP));
    bool mean_serves =
        !serves(head, FIELD_LAST) || (mean_is_sound(head) && mean_ticks > 2 * FINE_TICKS);
    const Field best_first[] = {
        every_step ? FIELD_LAST : FIELD_INTERVAL, FIELD_INTERVAL, FIELD_WINDOW, FIELD_ELAPSED,
        mean_serves ? FIELD_MEAN : FIELD_LAST,    FIELD_LAST};
    for (size_t i = 0; i < G_N_ELEMENTS(best_first); i++) {
        if (serves(head, best_first[i]))
            return elapsed_runs_ahead(head, best_first[i]) ? FIELD_ELAPSED : best_first[i];
    }
    return NO_FIELD;
}

/* For a log with no timer of whole steps. */
static void choose_stand_in(LinePlan *plan, const Head *head) {
    const Witness *eta = &head->witnesses[plan->time_means == FIELD_ETA ? FIELD_TIME : FIELD_ETA];
    for (Field part = FIELD_FIRST_PART; part < FIELD_FIRST_PART + STEP_PARTS; part++)
        plan->sums_parts |= part != FIELD_FIRST_PART + STEP_SAVE && mostly_has(head, part);
    if (plan->sums_parts) {
        plan->data_is_apart = true;
    } else if (plan->has_clock) {
        return;
    } else if (eta->belief > 0) {
        plan->stand_in = BASIS_ETA;
        plan->countdown = countdown_study(head->progression, head->at, eta);
    } else if (mostly_has(head, FIELD_SAMPLE_RATE)) {
        plan->stand_in = BASIS_THROUGHPUT;
    } else {
        plan->timer = mostly_has(head, FIELD_DATA) ? FIELD_DATA : NO_FIELD;
        return;
    }
    plan->timer = plan->countdown.of_single_steps ? FIELD_LAST : FIELD_WINDOW;
}

static bool data_is_a_copy(const Head *head, Field timer) {
    if (timer == NO_FIELD || timer == FIELD_DATA)
        return false;
    Mean same = {0};
    for (guint i = 0; i < head->count; i++) {
        const Reading *at = &head->at[i];
        double data = reading_get(at, FIELD_DATA);
        if (data > LEAST_COPIED_TICKS * head->plan->quantum[FIELD_DATA])
            mean_add(&same, data == reading_get(at, timer), 1);
    }
    return mean_of(same) > 0.5;
}

static void study_data(LinePlan *plan, const Head *head) {
    double wall =
        head->witnesses[FIELD_CLOCK].belief > 0 ? head->witnesses[FIELD_CLOCK].pace.mean : INFINITY;
    double one_step = plan->timer == FIELD_LAST ? median_value(head, FIELD_LAST) : NAN;
    plan->data_is_a_copy = data_is_a_copy(head, plan->timer);
    plan->parts_span_lines = plan->timer == FIELD_INTERVAL ||
                             median_value(head, FIELD_DATA) > AGREEMENT * fmax(wall, one_step);
    for (guint i = 0; plan->timer == FIELD_LAST && plan->stride == 1 && i < head->count; i++) {
        double timer = fmax(reading_get(&head->at[i], FIELD_LAST),
                            reading_get(&head->at[i], FIELD_TIME) * plan->time_scale);
        plan->data_is_apart |=
            reading_get(&head->at[i], FIELD_DATA) > AGREEMENT * timer + plan->quantum[FIELD_DATA];
    }
}

/* The mean seconds from line to line by each, pauses aside. Right even for a coarse clock. */
static void seconds_per_line(const Head *head, Mean *by_stamps, Mean *by_timer) {
    Field timer = head->plan->timer;
    double longest =
        PAUSE * fmax(head->witnesses[FIELD_CLOCK].pace.per_line, head->plan->quantum[FIELD_CLOCK]);
    for (guint i = 1; i < head->count; i++) {
        const Position *position = &head->progression->at[i];
        double gap = change(head, i, FIELD_CLOCK);
        double timed = timer == FIELD_ELAPSED
                           ? change(head, i, timer)
                           : reading_get(&head->at[i], timer) *
                                 (timer == FIELD_INTERVAL ? 1 : position->advance);
        bool inner = !(position->flags & (head->witnesses[FIELD_CLOCK].behaviour.once_an_epoch
                                              ? STARTS_ATTEMPT
                                              : STARTS_ATTEMPT | STARTS_EPOCH));
        if (inner && gap >= 0 && timed >= 0 && gap <= fmax(longest, 2 * timed)) {
            mean_add(by_stamps, gap, 1);
            mean_add(by_timer, timed, 1);
        }
    }
}

static bool clock_leads(const LinePlan *plan, const Head *head) {
    if (plan->timer == NO_FIELD)
        return true;
    Mean stamps = {0};
    Mean timer = {0};
    seconds_per_line(head, &stamps, &timer);
    double by_stamps = mean_of(stamps);
    double quantum = plan->quantum[FIELD_CLOCK];
    bool covers_every_step =
        plan->timer != FIELD_MEAN && (plan->timer != FIELD_LAST || plan->stride == 1);
    bool enough_ticks = by_stamps * head->count >= 2 * FINE_TICKS * quantum;
    bool timer_is_finer = covers_every_step && by_stamps < 10 * FINE_TICKS * quantum;
    double ahead = by_stamps >= 2 * FINE_TICKS * quantum ? PLAINLY_AHEAD : AGREEMENT;
    return enough_ticks &&
           (by_stamps > mean_of(timer) * ahead ||
            (!timer_is_finer && (by_stamps >= FINE_TICKS * quantum || plan->timer == FIELD_LAST)));
}

static double usual_advance(const Progression *progression) {
    g_autoptr(GArray) all = values_new();
    g_autoptr(GArray) inner = values_new();
    for (guint i = 0; i < progression->count; i++) {
        values_add(all, progression->at[i].advance);
        values_add(inner, progression->at[i].flags ? NAN : progression->at[i].advance);
    }
    return fmax(quantile_of(inner->len > 0 ? inner : all, 0.5), 1);
}

/* A few lines from far apart: their timestamps span whatever was left out. */
static bool is_patched_together(const LinePlan *plan, const Progression *progression) {
    for (guint i = 1; progression->count <= LONGEST_PATCHWORK && i < progression->count; i++) {
        if (progression->at[i].advance > HOLE * plan->stride)
            return true;
    }
    return false;
}

bool line_plan_make(LinePlan *plan, const Progression *progression, Reading *readings) {
    Head head = {progression, readings, progression->count, plan, {{.belief = 0}}};
    *plan = (LinePlan){.stride = usual_advance(progression), .stand_in = BASIS_COUNT};
    study_quanta(plan, &head);
    hear_fields(&head);
    const Witness *time = &head.witnesses[FIELD_TIME];
    plan->time_means = time->belief > 0 ? time->meaning : NO_FIELD;
    plan->time_scale = time->scale;
    const Witness *elapsed =
        plan->time_means == FIELD_ELAPSED ? time : &head.witnesses[FIELD_ELAPSED];
    plan->usual_lap = elapsed->belief > 0 ? elapsed->pace.mean * plan->stride : NAN;
    plan->has_clock = head.witnesses[FIELD_CLOCK].belief > 0 ||
                      (head.count == 1 && mostly_has(&head, FIELD_CLOCK));
    for (Field field = 0; field < FIELD_COUNT; field++)
        plan->confirmed |= witness_is_confirmed(&head.witnesses[field]);
    plan->timer = choose_timer(plan, &head);
    if (plan->timer == NO_FIELD)
        choose_stand_in(plan, &head);
    else if (is_patched_together(plan, progression))
        plan->has_clock = false;
    study_data(plan, &head);
    for (guint i = 0; i < head.count; i++)
        line_plan_apply(plan, &readings[i], &progression->at[i]);
    study_quanta(plan, &head);
    if (plan->has_clock && clock_moves_in_jumps(&head))
        plan->quantum[FIELD_CLOCK] = fmax(plan->quantum[FIELD_CLOCK], WINDOWS_TICK);
    plan->clock_leads = plan->has_clock && clock_leads(plan, &head);
    plan->ambiguous = time->ambiguous && !plan->clock_leads;
    return plan->timer != NO_FIELD || plan->has_clock;
}
