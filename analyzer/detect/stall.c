/* Long pauses that follow no rhythm, and the errors and warnings that a log prints. */
#include "analyzer/detect/detectors.h"

enum {
    MANY = 8,
    MOST_MESSAGES = 6
};

static const double LEAST_STEPS_LOST = 12; /* in one pause; heavy-tailed noise stays below */
static const double LEAST_EPOCHS_LOST = 2;
static const double LEAST_RATIO = 2;
static const double LEAST_DEVIATIONS = 8;
static const double FREQUENT_RATIO = 3; /* many such spikes together cost what one stall does */
static const double FREQUENT_SHARE = 0.2;
static const double HANG_STEPS = 100;

static double ratio_of(const Series *series, const Spike *spike) {
    return 1 + spike->left /
                   (series->pace[spike->index] * (series->ramp ? series->ramp[spike->index] : 1) *
                    (float)series->at[spike->index].steps);
}

static bool is_long(const Series *series, const Spike *spike) {
    double steps_lost = (ratio_of(series, spike) - 1) * series->at[spike->index].steps;
    double deviations = series->count < FEW_INTERVALS ? 0 : LEAST_DEVIATIONS;
    return steps_lost >=
               (series->timeline->unit == UNIT_EPOCH ? LEAST_EPOCHS_LOST : LEAST_STEPS_LOST) &&
           ratio_of(series, spike) >=
               fmax(LEAST_RATIO, fmin(exp(deviations * series->noise), 2 * LEAST_STEPS_LOST));
}

static bool is_high(const Series *series, const Spike *spike) {
    return ratio_of(series, spike) >= fmax(FREQUENT_RATIO, exp(6 * series->noise));
}

static bool are_frequent(const Series *series) {
    double lost = 0;
    guint count = 0;
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        lost += is_high(series, spike) ? spike->left : 0;
        count += is_high(series, spike);
    }
    return count >= MANY &&
           lost >= FREQUENT_SHARE * intervals_total_seconds(series->timeline->steps);
}

static void note_lines(const Series *series, Pattern *pattern, const Spike *worst) {
    const Mark *mark = series_mark_in(series, worst->index, NULL);
    if (!mark && series->heard[worst->index] & HEARD_CHECKPOINT && worst->left == worst->excess)
        mark = series_mark_in(series, worst->index, "checkpoint");
    if (mark) {
        pattern->record = mark->record;
        pattern->figures.announced = mark->name;
        pattern->figures.line = mark->line;
    }
    pattern->figures.after_evaluation = series->heard[worst->index] & HEARD_EVALUATION;
}

void detect_stalls(Series *series) {
    bool frequent = are_frequent(series);
    g_autoptr(GPtrArray) stalls = g_ptr_array_new();
    const Spike *worst = NULL;
    guint early = 0;
    for (guint s = 0; s < series->spikes->len; s++) {
        Spike *spike = series_spike(series, s);
        if (is_long(series, spike) || (frequent && is_high(series, spike))) {
            g_ptr_array_add(stalls, spike);
            worst = !worst || spike->left > worst->left ? spike : worst;
            early += spike->index < series->count / 3;
        }
    }
    if (!worst)
        return;
    guint first = 0;
    while (((Spike *)stalls->pdata[first])->left < worst->left / 4)
        first++;
    Pattern *pattern =
        series_add_pattern(series, PATTERN_STALL, ((Spike *)stalls->pdata[first])->index,
                           ((Spike *)stalls->pdata[stalls->len - 1])->index, worst->index);
    note_lines(series, pattern, worst);
    pattern->figures.wait_seconds = worst->left;
    pattern->figures.healthy_pace = series->pace[worst->index];
    pattern->figures.worst_step = series->at[worst->index].step;
    pattern->figures.first_step = series->at[pattern->first].step;
    pattern->figures.count = stalls->len;
    pattern->figures.thinning_out = stalls->len >= MANY && early * 3 >= stalls->len * 2;
    pattern->figures.growing = stalls->len >= MANY && early * 6 <= stalls->len;
    Mean data = {0};
    for (guint m = 0; m < stalls->len; m++) {
        Spike *spike = stalls->pdata[m];
        mean_add(&data, spike_data_share(series, spike), spike->excess);
        series_claim(series, &pattern->lost, spike, INFINITY,
                     series->sampled && stalls->len >= MANY ? series->stride : 1);
        series_note_slow(series, pattern, spike->index);
    }
    pattern->figures.data_share = mean_of(data);
}

/* An error long after the last step, such as a collective's timeout, dates a hang. */
static void detect_hang(Series *series, const Mark *mark) {
    guint last = series->count - 1;
    double silence = SECONDS_PER_DAY - clock_since(mark->time_of_day, series->at[last].clock);
    bool announced = false;
    for (guint m = 0; m < series->timeline->marks->len; m++) {
        const Mark *other = &g_array_index(series->timeline->marks, Mark, m);
        announced |=
            other->record > series->at[last].record && g_str_equal(other->name, "evaluation");
    }
    if (announced || !(silence >= fmax(HANG_STEPS, 3.0 * series->stride) * series->pace[last] &&
                       silence < SECONDS_PER_DAY / 2.0))
        return;
    Pattern *pattern = series_add_pattern(series, PATTERN_STALL, last, last, last);
    pattern->record = mark->record;
    series_charge(series, &pattern->lost, last, silence);
    pattern->figures.hang = true;
    pattern->figures.wait_seconds = silence;
    pattern->figures.first_step = series->at[last].step;
    pattern->figures.count = 1;
    pattern->figures.announced = mark->name;
    pattern->figures.line = mark->line;
}

static void add_message(Series *series, const Mark *mark, guint next, guint count) {
    guint i = next > 0 ? next - 1 : 0;
    Pattern *pattern = series_add_pattern(series, PATTERN_MESSAGE, i, i, i);
    pattern->record = mark->record;
    pattern->figures.message = mark->name;
    pattern->figures.line = mark->line;
    pattern->figures.count = count;
    pattern->figures.first_step = series->at[i].step;
    pattern->figures.before_training = next == 0;
    pattern->figures.ends_log = next == series->count;
}

void detect_messages(Series *series) {
    const GArray *marks = series->timeline->marks;
    const Mark *latest[MOST_MESSAGES] = {0};
    guint counts[MOST_MESSAGES] = {0};
    const Mark *final = NULL;
    for (guint m = 0; m < marks->len; m++) {
        const Mark *mark = &g_array_index(marks, Mark, m);
        guint kind = 0;
        while (mark->message && kind < MOST_MESSAGES && latest[kind] &&
               latest[kind]->name != mark->name)
            kind++;
        if (mark->message && kind < MOST_MESSAGES) {
            latest[kind] = mark;
            counts[kind]++;
            final = !final && mark->record > series->at[series->count - 1].record ? mark : final;
        }
    }
    if (final)
        detect_hang(series, final);
    for (guint kind = 0; kind < MOST_MESSAGES && latest[kind]; kind++) {
        guint next = 0;
        while (next < series->count && series->at[next].record <= latest[kind]->record)
            next++;
        add_message(series, latest[kind], next, counts[kind]);
    }
}
