/* A tracker's step is whatever the caller passed: steps, epochs, samples, or nothing. The other
 * curves tell which. */
#include "parsers/trackers/progress.h"

#include "parsers/model/values.h"
#include "parsers/trackers/curves.h"

static const double MOSTLY = 0.8;
static const double IN_BULK = 0.002; /* seconds: values so close were logged after the fact */
static const double SLOW_STEP = 5; /* seconds: a slower unnamed 1, 2, 3 more often counts epochs */
static const double LEAST_BATCH = 16;

typedef struct {
    const Board *board;
    Lexicon lexicon;
    Progress *progress;
    bool has_step_key;
} Study;

static double usual_change(const Progress *progress, size_t field) {
    g_autoptr(GArray) changes = values_new();
    for (guint i = 1; i < progress->ticks->len; i++)
        values_add(changes, G_STRUCT_MEMBER(double, progress_tick(progress, i), field) -
                                G_STRUCT_MEMBER(double, progress_tick(progress, i - 1), field));
    return quantile_of(changes, 0.5);
}

static bool is_mostly_beside(const Curve *other, const Curve *curve) {
    guint beside = 0;
    for (guint i = 0, next = 0; i < curve->points->len; i++)
        beside += !isnan(curve_beside(other, curve_at(curve, i), &next));
    return beside >= MOSTLY * curve->points->len;
}

/* Ranks that share a folder each write a file of the same steps. One that starts before the last
 * has ended is left out. */
static void gather_ticks(Study *study) {
    const Curve *curve = study->progress->curve;
    const Curve *steps = study->board->rows
                             ? curves_find_counter(study->board, study->lexicon, WORD_STEP_TAG)
                             : NULL;
    const Curve *epochs = curves_find_counter(study->board, study->lexicon, WORD_EPOCH_TAG);
    study->has_step_key = is_mostly_beside(steps, curve);
    bool has_fractions = false;
    for (guint i = 0; epochs && i < epochs->points->len; i++)
        has_fractions |= curve_at(epochs, i)->value != floor(curve_at(epochs, i)->value);
    double last_clock = -INFINITY;
    bool is_a_rank = false;
    for (guint i = 0, s = 0, e = 0; i < curve->points->len; i++) {
        const Point *point = curve_at(curve, i);
        double epoch = curve_beside(epochs, point, &e);
        if (i > 0 && point->attempt != point[-1].attempt)
            is_a_rank = point->clock < last_clock;
        Tick tick = {point->clock,
                     study->has_step_key ? curve_beside(steps, point, &s) : point->step,
                     has_fractions ? fmax(ceil(epoch), 1) : epoch, point->value, point->attempt};
        if (!is_a_rank && !isnan(tick.step) && tick.clock >= last_clock) {
            g_array_append_val(study->progress->ticks, tick);
            last_clock = tick.clock;
        }
    }
}

/* Keeps the last of each run of ticks in which the field rises by no more than `still`. */
static void keep_last_of_each(Progress *progress, size_t field, double still) {
    guint kept = 0;
    for (guint i = 0; i < progress->ticks->len; i++) {
        const Tick *tick = progress_tick(progress, i);
        if (i + 1 == progress->ticks->len || fabs(G_STRUCT_MEMBER(double, tick + 1, field) -
                                                  G_STRUCT_MEMBER(double, tick, field)) > still)
            *progress_tick(progress, kept++) = *tick;
    }
    g_array_set_size(progress->ticks, kept);
}

/* Whether a step that mostly stands still moves by more than one when it does. */
static bool leaps(const Progress *progress) {
    g_autoptr(GArray) moves = values_new();
    for (guint i = 1; i < progress->ticks->len; i++) {
        double move = progress_tick(progress, i)->step - progress_tick(progress, i - 1)->step;
        values_add(moves, move > 0 ? move : NAN);
    }
    return quantile_of(moves, 0.5) > 1;
}

static void number_ticks(Progress *progress) {
    for (guint i = 0; i < progress->ticks->len; i++)
        progress_tick(progress, i)->step = i + 1;
}

/* A rarer curve that counts 0, 1, 2, or is named for the epoch, has a point at each one's end. */
static const Curve *epoch_ends(const Study *study) {
    const Curve *best = NULL;
    for (guint c = 0; c < study->board->curves->len; c++) {
        const Curve *curve = study->board->curves->pdata[c];
        if (curve->kind == CURVE_SCALAR &&
            curve->points->len * RARER <= study->progress->ticks->len &&
            (!best || curve->points->len > best->points->len) &&
            (curve_stride(curve) == 1 || curve_says(study->lexicon, curve, WORD_OF_EPOCH)))
            best = curve;
    }
    return best;
}

static void mark_epochs(Progress *progress, const Curve *ends) {
    for (guint i = 0, done = 0; ends && i < progress->ticks->len; i++) {
        Tick *tick = progress_tick(progress, i);
        while (done < ends->points->len && curve_at(ends, done)->clock < tick->clock - IN_BULK)
            done++;
        tick->epoch = done + 1;
    }
}

static guint most_evaluations(const Study *study) {
    guint most = 0;
    for (guint c = 0; c < study->board->curves->len; c++) {
        const Curve *curve = study->board->curves->pdata[c];
        most = curve_evaluates(study->lexicon, curve) ? MAX(most, curve->points->len) : most;
    }
    return most;
}

/* For a counter that goes 1, 2, 3 and has no name. */
static void tell_steps_from_epochs(const Study *study, bool has_epochs) {
    Progress *progress = study->progress;
    guint count = progress->ticks->len;
    guint evaluations = progress->evaluations;
    bool named_for_steps = curve_says(study->lexicon, progress->curve, WORD_OF_STEP_TAG);
    if (has_epochs || named_for_steps) {
        bool keeps_step = usual_change(progress, offsetof(Tick, epoch)) >= 1;
        progress->unit = keeps_step ? UNIT_EPOCH : UNIT_STEP;
    } else if (curve_says(study->lexicon, progress->curve, WORD_OF_EPOCH) ||
               evaluations * RARER > count) {
        progress->unit = UNIT_EPOCH;
    } else if (usual_change(progress, offsetof(Tick, clock)) >= SLOW_STEP) {
        progress->unit = UNIT_EPOCH;
        progress->guess = "each logged value is taken as one epoch";
    } else if (evaluations == 0 || study->board->rows) {
        progress->guess = "each logged value is taken as one step";
    }
}

static void settle_unit(const Study *study, int batch_size) {
    Progress *progress = study->progress;
    const Tick *last = progress_tick(progress, progress->ticks->len - 1);
    bool has_epochs = !isnan(last->epoch);
    bool counts_calls = !study->has_step_key && last->step < (double)study->board->rows &&
                        usual_change(progress, offsetof(Tick, step)) > 1;
    if (counts_calls)
        number_ticks(progress);
    double stride = usual_change(progress, offsetof(Tick, step));
    if (stride == 0) { /* the step is the epoch's number, or was never given */
        bool moves = last->step != progress_tick(progress, 0)->step;
        for (guint i = 0; moves && i < progress->ticks->len; i++)
            progress_tick(progress, i)->epoch = progress_tick(progress, i)->step;
        number_ticks(progress);
        progress->unit = moves ? UNIT_STEP : UNIT_LINE;
        progress->guess =
            moves ? "the step is the epoch, so each value is taken as one batch" : NULL;
        return;
    }
    const Curve *ends = has_epochs ? NULL : epoch_ends(study);
    mark_epochs(progress, ends);
    if (stride == 1 && !study->has_step_key) {
        tell_steps_from_epochs(study, has_epochs || ends);
    } else if (!study->has_step_key && !has_epochs && stride >= LEAST_BATCH &&
               (stride == batch_size || exp2(round(log2(stride))) == stride)) {
        number_ticks(progress);
        progress->guess = "the step is taken to count samples, with a value for each batch";
    }
}

Progress progress_find(const Board *board, Lexicon lexicon, const GArray *facts) {
    Progress progress = {.curve = curves_choose_training(board, lexicon),
                         .ticks = g_array_new(FALSE, FALSE, sizeof(Tick))};
    Study study = {board, lexicon, &progress, false};
    progress.evaluations = most_evaluations(&study);
    if (progress.curve)
        gather_ticks(&study);
    bool in_whole_seconds =
        progress.ticks->len > 0 && fmod(progress_tick(&progress, 0)->clock, 1) == 0;
    if (!in_whole_seconds && usual_change(&progress, offsetof(Tick, clock)) < IN_BULK / 2)
        keep_last_of_each(&progress, offsetof(Tick, clock), 10 * IN_BULK);
    if (usual_change(&progress, offsetof(Tick, step)) == 0 && leaps(&progress))
        keep_last_of_each(&progress, offsetof(Tick, step), 0); /* an evaluation's batches */
    if (progress.ticks->len < 2)
        progress.curve = NULL;
    else
        settle_unit(&study, facts_integer(facts, "batch_size"));
    return progress;
}

void progress_clear(Progress *progress) {
    g_array_unref(progress->ticks);
}

bool progress_is_judged_by(const Progress *progress, Lexicon lexicon, const Curve *curve) {
    guint count = curve->points->len;
    bool is_rare = curve->kind == CURVE_SCALAR && count * RARER <= progress->ticks->len &&
                   !curve_says(lexicon, curve, WORD_TRAIN);
    return curve != progress->curve && (curve_evaluates(lexicon, curve) ||
                                        (is_rare && (count == progress->evaluations ||
                                                     curve_says(lexicon, curve, WORD_SCORE_TAG))));
}
