/* Judges the counter, the timer and the timestamps by how they move. */
#include "parsers/timing/plan.h"

#include "parsers/model/values.h"

/* Timestamps serve where this many of their ticks pass between lines. */
static const double FINE_TICKS = 5;
/* Timer and timestamps agree when their totals are this close. */
static const double AGREEMENT = 1.25;

typedef struct {
    const Reading *at;
    guint count;
    const LinePlan *plan;
    double *scratch;
} Head;

static double change(const Head *head, guint i, Field field) {
    return reading_get(&head->at[i], field) - reading_get(&head->at[i - 1], field);
}

/* Steps from the line before; 0 or less at a repeat, a new epoch or a restart. */
static double advance(const Head *head, guint i) {
    return head->plan->has_counter ? change(head, i, FIELD_STEP) : 1;
}

static bool mostly_has(const Head *head, Field field) {
    guint count = 0;
    for (guint i = 0; i < head->count; i++)
        count += reading_has(&head->at[i], field);
    return count * 2 > head->count;
}

static double median_change(const Head *head, Field field) {
    size_t count = 0;
    for (guint i = 1; i < head->count; i++) {
        if (advance(head, i) > 0 && !isnan(change(head, i, field)))
            head->scratch[count++] = change(head, i, field);
    }
    return median(head->scratch, count);
}

static double median_value(const Head *head, Field field) {
    size_t count = 0;
    for (guint i = 0; i < head->count; i++) {
        if (reading_has(&head->at[i], field))
            head->scratch[count++] = reading_get(&head->at[i], field);
    }
    return median(head->scratch, count);
}

static double share_changing(const Head *head, Field field, int sign) {
    guint pairs = 0;
    guint moved = 0;
    for (guint i = 1; i < head->count; i++) {
        if (advance(head, i) > 0 && !isnan(change(head, i, field))) {
            pairs++;
            moved += change(head, i, field) * sign > 0;
        }
    }
    return pairs ? (double)moved / pairs : 0;
}

static void study_counter(LinePlan *plan, const Head *head) {
    plan->has_counter = mostly_has(head, FIELD_STEP);
    double stride = plan->has_counter ? median_change(head, FIELD_STEP) : 1;
    plan->stride = stride >= 1 ? stride : 1;
    double last_peak = -1;
    for (guint i = 0; plan->has_counter && i < head->count; i++) {
        plan->zero_based |= reading_get(&head->at[i], FIELD_STEP) == 0;
        if (i > 0 && advance(head, i) < 0) {
            double peak = reading_get(&head->at[i - 1], FIELD_STEP);
            plan->epochs_by_reset |=
                peak == last_peak ||
                peak + plan->stride >= reading_get(&head->at[i - 1], FIELD_TOTAL);
            last_peak = peak;
        }
    }
}

/* A running mean of n steps moves about 1/n as much as the steps do, so it settles. */
static bool settles(const Head *head, Field field) {
    const double early_lines = 6;
    double movement[2] = {0, 0};
    guint pairs[2] = {0, 0};
    double finest = head->plan->quantum[field];
    for (guint i = 1; head->plan->has_counter && i < head->count; i++) {
        double line = reading_get(&head->at[i], FIELD_STEP) / head->plan->stride;
        bool late = line > 5 * early_lines;
        if (advance(head, i) > 0 && line >= 3 && (late || line <= early_lines) &&
            !isnan(change(head, i, field))) {
            movement[late] += fabs(change(head, i, field));
            pairs[late]++;
        }
    }
    double late_movement = movement[1] / pairs[1];
    return pairs[0] >= 3 && pairs[1] >= 10 && movement[0] / pairs[0] > 8 * late_movement &&
           late_movement < fmax(0.003 * median_value(head, field), finest);
}

/* A cumulative clock rises on every line, and by about its own size divided by the lines so far. */
static bool is_cumulative(const Head *head) {
    if (share_changing(head, FIELD_TIME, -1) > 0.05 || share_changing(head, FIELD_TIME, 1) < 0.1)
        return false;
    double rise = median_change(head, FIELD_TIME);
    double between_stamps = median_change(head, FIELD_CLOCK);
    if (between_stamps > 0 && fabs(rise - between_stamps) < fmax(between_stamps / 2, 1))
        return true;
    double position = head->plan->has_counter ? median_value(head, FIELD_STEP) / head->plan->stride
                                              : head->count / 2.0;
    return head->count >= 30 ||
           (head->count >= 3 && rise * position > median_value(head, FIELD_TIME) / 2);
}

static bool within(double a, double b, double factor) {
    return a < b * factor && b < a * factor;
}

static void study_time(LinePlan *plan, const Format *format, const Head *head) {
    plan->time_scale = 1;
    plan->time_means = FIELD_TIME;
    if (!mostly_has(head, FIELD_TIME))
        return;
    plan->time_means = FIELD_LAST;
    bool cumulative = is_cumulative(head);
    double between_stamps = median_change(head, FIELD_CLOCK);
    double value = cumulative ? median_change(head, FIELD_TIME) : median_value(head, FIELD_TIME);
    if (between_stamps > 0 && value > 20 * between_stamps) {
        plan->time_scale = 1e-3;
        value /= 1000;
    }
    if (cumulative) {
        plan->time_means = FIELD_ELAPSED;
    } else if (plan->stride > 1 &&
               (between_stamps > 0 ? within(value, between_stamps, fmin(2, sqrt(plan->stride)))
                                   : format->time_spans_lines)) {
        plan->time_means = FIELD_INTERVAL;
    } else if (settles(head, FIELD_TIME)) {
        plan->time_means = FIELD_MEAN;
    }
}

void line_plan_apply(const LinePlan *plan, Reading *reading) {
    if (reading_has(reading, FIELD_TIME)) {
        Number time = reading->number[FIELD_TIME];
        reading_set(reading, plan->time_means,
                    (Number){time.value * plan->time_scale, time.quantum * plan->time_scale});
    }
    if (reading_get(reading, FIELD_RATE) > 0 && !reading_has(reading, FIELD_WINDOW)) {
        Number rate = reading->number[FIELD_RATE];
        reading_set(reading, FIELD_WINDOW,
                    (Number){1 / rate.value, rate.quantum / (rate.value * rate.value)});
    }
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

/* Some scripts never reset their meter: then an epoch's first mean is not its first step. */
static bool mean_is_sound(const Head *head) {
    for (guint i = 0; i < head->count; i++) {
        const Reading *reading = &head->at[i];
        if (reading_get(reading, FIELD_STEP) + head->plan->zero_based == 1 &&
            reading_has(reading, FIELD_LAST) && reading_has(reading, FIELD_MEAN) &&
            fabs(reading_get(reading, FIELD_LAST) - reading_get(reading, FIELD_MEAN)) >
                0.02 * reading_get(reading, FIELD_MEAN) + 2 * reading->number[FIELD_MEAN].quantum) {
            return false;
        }
    }
    return head->plan->has_counter;
}

static Field choose_timer(const LinePlan *plan, const Head *head) {
    bool every_step = plan->stride == 1 && mostly_has(head, FIELD_LAST);
    /* A paste from deep in an epoch has a mean too coarse to difference. */
    double mean_ticks = median_value(head, FIELD_MEAN) * plan->stride * head->count /
                        (plan->quantum[FIELD_MEAN] * median_value(head, FIELD_STEP));
    bool mean_serves =
        plan->mean_is_sound && (mean_ticks > 2 * FINE_TICKS || !mostly_has(head, FIELD_LAST));
    const Field best_first[] = {
        every_step ? FIELD_LAST : FIELD_INTERVAL, FIELD_INTERVAL, FIELD_WINDOW, FIELD_ELAPSED,
        mean_serves ? FIELD_MEAN : FIELD_LAST,    FIELD_LAST};
    for (size_t i = 0; i < G_N_ELEMENTS(best_first); i++) {
        if (mostly_has(head, best_first[i]) &&
            (best_first[i] == FIELD_ELAPSED || median_value(head, best_first[i]) > 0))
            return best_first[i];
    }
    return NO_FIELD;
}

static double timer_seconds(const Head *head, guint i) {
    Field timer = head->plan->timer;
    if (timer == FIELD_ELAPSED)
        return change(head, i, timer);
    return reading_get(&head->at[i], timer) * (timer == FIELD_INTERVAL ? 1 : advance(head, i));
}

/* The mean seconds from line to line by each, pauses aside. Right even for a coarse clock. */
static void seconds_per_line(const Head *head, double *by_stamps, double *by_timer) {
    double longest = 4 * fmax(median_change(head, FIELD_CLOCK), head->plan->quantum[FIELD_CLOCK]);
    double stamps = 0;
    double timer = 0;
    guint count = 0;
    for (guint i = 1; i < head->count; i++) {
        double gap = change(head, i, FIELD_CLOCK);
        if (advance(head, i) > 0 && gap >= 0 && timer_seconds(head, i) >= 0 &&
            gap <= fmax(longest, 2 * timer_seconds(head, i))) {
            stamps += gap;
            timer += timer_seconds(head, i);
            count++;
        }
    }
    *by_stamps = stamps / count;
    *by_timer = timer / count;
}

static void choose_clock(LinePlan *plan, const Head *head) {
    plan->has_clock = mostly_has(head, FIELD_CLOCK) &&
                      share_changing(head, FIELD_CLOCK, -1) < 0.1 &&
                      share_changing(head, FIELD_CLOCK, 1) > 0;
    if (!plan->has_clock)
        return;
    if (plan->timer == NO_FIELD) {
        plan->clock_leads = true;
        return;
    }
    double by_stamps = 0;
    double by_timer = 0;
    seconds_per_line(head, &by_stamps, &by_timer);
    double quantum = plan->quantum[FIELD_CLOCK];
    if (by_stamps < by_timer / 4 && by_timer > 2 * quantum) {
        plan->has_clock = false; /* stamped as a buffer was flushed, not as the steps ended */
        return;
    }
    bool covers_every_step =
        plan->timer != FIELD_MEAN && (plan->timer != FIELD_LAST || plan->stride == 1);
    bool enough_ticks = by_stamps * head->count >= 2 * FINE_TICKS * quantum;
    bool timer_is_finer = covers_every_step && by_stamps < 10 * FINE_TICKS * quantum;
    plan->clock_leads =
        enough_ticks &&
        (by_stamps > by_timer * AGREEMENT ||
         (!timer_is_finer && (by_stamps >= FINE_TICKS * quantum || plan->timer == FIELD_LAST)));
}

static Unit choose_unit(const LinePlan *plan, const Format *format, const Head *head) {
    if (format->counts_epochs || (!plan->has_counter && share_changing(head, FIELD_EPOCH, 1) > 0.7))
        return UNIT_EPOCH;
    return mostly_has(head, FIELD_SAMPLES) ? UNIT_SAMPLE : UNIT_STEP;
}

bool line_plan_make(LinePlan *plan, const Format *format, GArray *readings) {
    g_autofree double *scratch = g_new(double, readings->len + 1);
    Reading *all = (Reading *)readings->data;
    Head head = {all, readings->len, plan, scratch};
    *plan = (LinePlan){0};
    study_counter(plan, &head);
    plan->unit = choose_unit(plan, format, &head);
    if (plan->unit == UNIT_EPOCH && mostly_has(&head, FIELD_EPOCH))
        plan->stride = fmax(1, median_change(&head, FIELD_EPOCH));
    study_quanta(plan, &head);
    study_time(plan, format, &head);
    for (guint i = 0; i < readings->len; i++)
        line_plan_apply(plan, &all[i]);
    study_quanta(plan, &head);
    plan->mean_is_sound = mean_is_sound(&head);
    plan->timer = choose_timer(plan, &head);
    choose_clock(plan, &head);
    if (plan->timer == NO_FIELD && !plan->has_clock && mostly_has(&head, FIELD_DATA))
        plan->timer = FIELD_DATA;
    return plan->timer != NO_FIELD || plan->has_clock;
}
