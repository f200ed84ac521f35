/* Follows the training bars from epoch to epoch and from attempt to attempt. */
#include "parsers/bars/numbering.h"

#include "parsers/base/limits.h"
#include "parsers/model/facts.h"
#include "parsers/model/values.h"

enum {
    LEAST_BATCH_SIZE = 4,   /* counts that are all multiples of this much count samples */
    RESUME_SPEEDUP = 50,    /* a resumed Trainer skips through its first steps this much faster */
    USUAL_BATCH_FACTOR = 8, /* of a batch size */
    ROUND_FACTOR = 5,       /* of the steps between redraws, where a program sets them */
    LEAST_UPDATES = 20,
};

static const double SLOWEST_REDRAW = 0.15; /* seconds */

/* Seconds. Keras's own loop takes longer, so an old version's faster "step" is a sample. */
static const double FASTEST_KERAS_STEP = 2e-4;

/* Where the numbering stands as bar follows bar. */
typedef struct {
    const Bar *previous;
    int64_t offset;
    int epoch;
    int least_remarked;         /* the lowest epoch that a line has named in this attempt */
    bool remarks_number_epochs; /* a line named an epoch before the first bar, so such lines lead */
    int32_t batch_size;         /* 1 where the bar counts steps, or the size is not known */
} Numbering;

static int32_t in_steps(const Numbering *numbering, int32_t count) {
    return (int32_t)(((int64_t)count + numbering->batch_size - 1) / numbering->batch_size);
}

/* Lines also name the best epoch, or how many there will be, so only a fall to the first counts. */
static bool remarks_rewind(const Numbering *numbering, const Bar *bar) {
    const Bar *previous = numbering->previous;
    if (bar->epoch_lines == previous->epoch_lines || bar->epoch_remarked > previous->epoch_remarked)
        return false;
    return bar_was_abandoned(previous) ||
           (bar->epoch_remarked <= 1 &&
            previous->epoch_remarked > MAX(numbering->least_remarked, 1));
}

static bool starts_attempt(const Numbering *numbering, const Bar *bar) {
    const Bar *previous = numbering->previous;
    if (!previous || bar->restarts != previous->restarts || previous->spans_epochs ||
        bar->purpose == BAR_EPOCHS)
        return true;
    bool resized = !bar_totals_alike(bar->total, previous->total);
    if (bar->epoch == NO_EPOCH || previous->epoch == NO_EPOCH)
        return remarks_rewind(numbering, bar) ||
               (resized && bar->epoch_remarked != previous->epoch_remarked + 1);
    return bar->epoch < previous->epoch || (resized && bar->epoch != previous->epoch + 1) ||
           (bar->epoch == previous->epoch && bar_was_abandoned(previous));
}

/* Returns the flags of the bar's first interval. */
static uint32_t number_bar(Numbering *numbering, const Bar *bar) {
    const Bar *previous = numbering->previous;
    bool attempt = starts_attempt(numbering, bar);
    numbering->least_remarked =
        attempt ? bar->epoch_remarked : MIN(bar->epoch_remarked, numbering->least_remarked);
    if (!previous)
        numbering->remarks_number_epochs = bar->epoch_remarked != NO_EPOCH;
    bool remarked =
        numbering->remarks_number_epochs && (attempt || bar->epoch_remarked > numbering->epoch);
    int epoch = bar->epoch != NO_EPOCH ? bar->epoch
                : remarked             ? bar->epoch_remarked
                : attempt              ? 1
                                       : numbering->epoch + 1;
    if (previous) {
        int64_t epochs = attempt || bar->epoch == NO_EPOCH ? 1 : MAX(epoch - numbering->epoch, 1);
        numbering->offset += epochs * in_steps(numbering, MAX(previous->total, previous->count));
    }
    if (numbering->offset + bar->count > LIMIT_COUNTER) {
        numbering->offset = 0;
        attempt = true;
    }
    numbering->epoch = epoch;
    numbering->previous = bar;
    return attempt ? STARTS_ATTEMPT : 0;
}

static void place_bar(Numbering *numbering, const Bar *bar, Interval *intervals, bool in_epochs) {
    Interval *first = intervals + bar->first_interval;
    Interval *end = intervals + bar->end_interval;
    first->flags |= number_bar(numbering, bar);
    for (Interval *interval = first; interval < end; interval++) {
        int32_t before = in_steps(numbering, interval->step - interval->steps);
        interval->epoch_step = in_steps(numbering, interval->step);
        interval->steps = MAX(interval->epoch_step - before, 1);
        interval->step = (int32_t)(numbering->offset + interval->epoch_step);
        interval->epoch = in_epochs ? numbering->epoch : NO_EPOCH;
        interval->clock += bar->start_clock;
    }
    if (end - first > 2 && first->steps > RESUME_SPEEDUP &&
        first->seconds / (float)first->steps * RESUME_SPEEDUP <
            end[-2].seconds / (float)end[-2].steps) {
        first->steps = 1;
    }
}

static int by_record(gconstpointer left, gconstpointer right) {
    const Interval *a = left;
    const Interval *b = right;
    return a->record != b->record ? (a->record > b->record) - (a->record < b->record)
                                  : (a->step > b->step) - (a->step < b->step);
}

/* Compacts in place: a copy would double the memory that a huge log needs. */
static void keep_placed(GArray *intervals) {
    Interval *all = (Interval *)intervals->data;
    guint kept = 0;
    bool ordered = true;
    for (guint i = 0; i < intervals->len; i++) {
        if (all[i].steps == 0)
            continue;
        ordered &= kept == 0 || all[kept - 1].record <= all[i].record;
        all[kept++] = all[i];
    }
    g_array_set_size(intervals, kept);
    if (!ordered)
        g_array_sort(intervals, by_record);
}

/* The bars of one purpose, taken together. */
typedef struct {
    const Bar *longest;
    guint count;
    int32_t divisor;
    double seconds, agreeing_seconds;
    Mean pace;
    bool guessed, shows_samples;
} Training;

static bool is_like(const Bar *bar, const Bar *first) {
    return bar >= first && bar->purpose == first->purpose &&
           (bar->unit == first->unit || bar_was_abandoned(bar) || bar->total == first->total);
}

/* Samples and steps cannot share a timeline. The unit that most of the time went to is kept. */
static const Bar *first_of_main_unit(const BarLog *log, const Bar *first) {
    double seconds[UNIT_COUNT] = {0};
    const Bar *firsts[UNIT_COUNT] = {0};
    Unit main = first->unit;
    for (const Bar *bar = first; bar < bar_at(log, log->bars->len); bar++) {
        if (bar->purpose != first->purpose)
            continue;
        firsts[bar->unit] = firsts[bar->unit] ? firsts[bar->unit] : bar;
        seconds[bar->unit] += bar->seconds;
        main = seconds[bar->unit] > seconds[main] ? bar->unit : main;
    }
    return firsts[main];
}

static Training sum_up(const BarLog *log, const Bar *first) {
    Training training = {.longest = first, .guessed = true};
    for (const Bar *bar = first; bar < bar_at(log, log->bars->len); bar++) {
        if (!is_like(bar, first))
            continue;
        training.count++;
        training.divisor = common_divisor(training.divisor, bar->divisor);
        training.seconds += bar->seconds;
        training.agreeing_seconds += bar->clocks_agree ? bar->seconds : 0;
        training.guessed &= bar->guessed;
        training.shows_samples |= bar->unit == UNIT_SAMPLE;
        mean_add(&training.pace, bar->seconds / bar->count, bar->count);
        if (bar->seconds > training.longest->seconds)
            training.longest = bar;
    }
    return training;
}

/* tqdm draws ten times a second, so it would not wait this long for so many fast steps. */
static bool updates_by_batch(const Training *training) {
    return training->divisor % USUAL_BATCH_FACTOR == 0 && training->divisor % ROUND_FACTOR != 0 &&
           training->divisor * mean_of(training->pace) > SLOWEST_REDRAW &&
           training->longest->end_interval - training->longest->first_interval >= LEAST_UPDATES;
}

/* Sets the timeline's unit, and returns how many of the bar's ticks make one. */
static int32_t settle_unit(const Training *training, const GArray *facts, Timeline *timeline) {
    const Bar *bar = training->longest;
    bool keras = bar->format->shows_mean;
    bool strides =
        training->divisor >= LEAST_BATCH_SIZE && training->divisor <= bar->total / LEAST_BATCH_SIZE;
    bool samples = training->shows_samples || (strides && updates_by_batch(training)) ||
                   (keras && (strides || bar->total == facts_integer(facts, "training_samples") ||
                              mean_of(training->pace) < FASTEST_KERAS_STEP));
    int32_t batch_size = !samples  ? 0
                         : strides ? training->divisor
                                   : facts_integer(facts, "batch_size");
    if (bar->purpose == BAR_EPOCHS) {
        timeline->unit = UNIT_EPOCH;
        return 1;
    }
    timeline->unit = batch_size > 0 ? UNIT_STEP : samples ? UNIT_SAMPLE : bar->unit;
    return MAX(batch_size, 1);
}

void bars_number_steps(BarLog *log, const Bar *first, const GArray *facts, Timeline *timeline) {
    first = first_of_main_unit(log, first);
    Training training = sum_up(log, first);
    Numbering numbering = {.batch_size = settle_unit(&training, facts, timeline)};
    bool in_epochs = first->purpose == BAR_TRAINING && !training.longest->spans_epochs &&
                     (training.count > 1 || first->epoch != NO_EPOCH || first->format->shows_mean);
    Interval *intervals = (Interval *)log->intervals->data;
    int32_t length = training.longest->total; /* of an epoch; 0 once they prove to differ */
    bool continues = training.count == 1;     /* else each bar may be a whole run */
    for (guint i = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        if (!is_like(bar, first)) {
            for (guint j = bar->first_interval; j < bar->end_interval; j++)
                intervals[j].steps = 0;
            continue;
        }
        place_bar(&numbering, bar, intervals, in_epochs);
        continues |= !(intervals[bar->first_interval].flags & STARTS_ATTEMPT);
        length = bar_totals_alike(bar->total, length) ? length : 0;
    }
    keep_placed(log->intervals);
    g_array_unref(timeline->steps);
    timeline->steps = g_array_ref(log->intervals);
    timeline->basis = training.longest->basis;
    timeline->clock_kind = isnan(first->start_clock) ? CLOCK_NONE : log->clock_kind;
    timeline->epoch_length = in_epochs && continues ? in_steps(&numbering, length) : 0;
    const Bar *last = numbering.previous;
    timeline->steps_left = last ? in_steps(&numbering, MAX(last->total - last->count, 0)) : 0;
    timeline->trust = training.guessed                                   ? TRUST_GUESSED
                      : training.agreeing_seconds > training.seconds / 2 ? TRUST_CONFIRMED
                                                                         : TRUST_DESCRIBED;
}
