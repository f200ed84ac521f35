/* Settles what unlabelled and nested bars are for, and numbers the training steps. */
#include "parsers/bars/choice.h"

#include "parsers/base/limits.h"

enum {
    LEAST_BATCH_SIZE = 4, /* counts that are all multiples of this much count samples */
    LEAST_BARE_STEPS = 3, /* a shorter bar with no label could be anything */
    RESUME_SPEEDUP = 50,  /* a resumed Trainer skips through its first steps this much faster */
};

static const double FASTEST_BARE_STEP = 5e-4; /* seconds: a faster loop prepares data */

static Bar *bar_at(const BarLog *log, guint i) {
    return &g_array_index(log->bars, Bar, i);
}

static bool is_candidate(const Bar *bar) {
    return bar->purpose == BAR_TRAINING || bar->purpose == BAR_UNLABELLED;
}

/* A bar with about one inner bar to each of its steps counts epochs. Rarer inner bars evaluate. */
static void settle_nesting(BarLog *log) {
    for (guint i = 0; i < log->bars->len; i++) {
        Bar *outer = bar_at(log, i);
        guint end = i + 1;
        guint inner = 0;
        for (; is_candidate(outer) && end < log->bars->len &&
               bar_at(log, end)->first_record < outer->last_record;
             end++) {
            inner += is_candidate(bar_at(log, end)) && bar_at(log, end)->total != outer->total;
        }
        if (inner > 0 && inner >= (guint)outer->count / 2) {
            outer->purpose = BAR_EPOCHS;
            continue;
        }
        for (guint j = i + 1; j < end; j++) {
            if (bar_at(log, j)->purpose == BAR_UNLABELLED && bar_at(log, j)->total != outer->total)
                bar_at(log, j)->purpose = BAR_EVALUATION;
        }
    }
}

static double seconds_with_purpose(const BarLog *log, BarPurpose purpose) {
    double seconds = 0;
    for (guint i = 0; i < log->bars->len; i++)
        seconds += bar_at(log, i)->purpose == purpose ? bar_at(log, i)->seconds : 0;
    return seconds;
}

double bar_choice_seconds(const BarLog *log) {
    return seconds_with_purpose(log, BAR_TRAINING);
}

/* Unlabelled bars of one length belong together. Returns the length that took longest, or -1. */
static int32_t dominant_total(const BarLog *log, double *most_seconds) {
    g_autoptr(GHashTable) seconds_by_total =
        g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free);
    int32_t best = -1;
    *most_seconds = 0;
    for (guint i = 0; i < log->bars->len; i++) {
        Bar *bar = bar_at(log, i);
        if (bar->purpose != BAR_UNLABELLED || bar->count < LEAST_BARE_STEPS ||
            bar->seconds < bar->count * FASTEST_BARE_STEP)
            continue;
        double *seconds = g_hash_table_lookup(seconds_by_total, &bar->total);
        if (!seconds) {
            seconds = g_new0(double, 1);
            g_hash_table_insert(seconds_by_total, &bar->total, seconds);
        }
        *seconds += bar->seconds;
        if (*seconds > *most_seconds) {
            *most_seconds = *seconds;
            best = bar->total;
        }
    }
    return best;
}

static void settle_unlabelled(BarLog *log) {
    double bare_seconds = 0;
    int32_t total = dominant_total(log, &bare_seconds);
    double labelled_seconds = bar_choice_seconds(log);
    bool training_began = false;
    for (guint i = 0; i < log->bars->len; i++) {
        Bar *bar = bar_at(log, i);
        if (bar->purpose == BAR_UNLABELLED) {
            bool trains = bar->total == total && bare_seconds > 10 * labelled_seconds;
            bar->purpose = trains ? BAR_TRAINING : training_began ? BAR_EVALUATION : BAR_CHORE;
        }
        training_began |= bar->purpose == BAR_TRAINING;
    }
}

static const Bar *first_with_purpose(const BarLog *log, BarPurpose purpose) {
    for (guint i = 0; i < log->bars->len; i++) {
        if (bar_at(log, i)->purpose == purpose)
            return bar_at(log, i);
    }
    return NULL;
}

const Bar *bar_choice_settle(BarLog *log, bool by_user) {
    for (guint i = 0; by_user && i < log->bars->len; i++) {
        Bar *bar = bar_at(log, i);
        bar->purpose = bar->chosen                      ? BAR_TRAINING
                       : bar->purpose == BAR_EVALUATION ? BAR_EVALUATION
                                                        : BAR_CHORE;
    }
    if (!by_user) {
        settle_nesting(log);
        settle_unlabelled(log);
    }
    const Bar *first = first_with_purpose(log, BAR_TRAINING);
    return first ? first : first_with_purpose(log, BAR_EPOCHS);
}

/* Where the numbering stands as bar follows bar. */
typedef struct {
    const Bar *previous;
    int64_t offset;
    int epoch;
    bool remarks_number_epochs; /* a line named an epoch before the first bar, so such lines lead */
    int32_t batch_size;         /* 1 where the bar counts steps */
} Numbering;

static int32_t in_steps(const Numbering *numbering, int32_t count) {
    return (int32_t)(((int64_t)count + numbering->batch_size - 1) / numbering->batch_size);
}

static bool starts_attempt(const Bar *previous, const Bar *bar) {
    bool labelled = bar->epoch != NO_EPOCH && previous->epoch != NO_EPOCH;
    bool went_back =
        labelled ? bar->epoch < previous->epoch : bar->epoch_remarked < previous->epoch_remarked;
    bool resized = abs(bar->total - previous->total) > previous->total / 20;
    return went_back || resized || bar->restarts != previous->restarts;
}

/* Returns the flags of the bar's first interval. */
static uint32_t number_bar(Numbering *numbering, const Bar *bar) {
    const Bar *previous = numbering->previous;
    bool attempt = !previous || starts_attempt(previous, bar);
    if (!previous)
        numbering->remarks_number_epochs = bar->epoch_remarked != NO_EPOCH;
    bool remarked = numbering->remarks_number_epochs &&
                    (attempt || bar->epoch_remarked != previous->epoch_remarked);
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

void bar_choice_build(BarLog *log, Timeline *timeline) {
    BarPurpose purpose = first_with_purpose(log, BAR_TRAINING) ? BAR_TRAINING : BAR_EPOCHS;
    Numbering numbering = {
        .batch_size =
            log->count_divisor >= LEAST_BATCH_SIZE &&
                    log->count_divisor <= first_with_purpose(log, purpose)->total / LEAST_BATCH_SIZE
                ? log->count_divisor
                : 1};
    Interval *intervals = (Interval *)log->intervals->data;
    guint bar_count = 0;
    for (guint i = 0; i < log->bars->len; i++)
        bar_count += bar_at(log, i)->purpose == purpose;
    double most_seconds = -1;
    for (guint i = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        if (bar->purpose != purpose) {
            for (guint j = bar->first_interval; j < bar->end_interval; j++)
                intervals[j].steps = 0;
            continue;
        }
        place_bar(&numbering, bar, intervals,
                  purpose == BAR_TRAINING && (bar_count > 1 || bar->epoch != NO_EPOCH));
        if (bar->seconds > most_seconds) {
            most_seconds = bar->seconds;
            timeline->basis = bar->basis;
        }
    }
    keep_placed(log->intervals);
    g_array_unref(timeline->steps);
    timeline->steps = g_array_ref(log->intervals);
    timeline->unit = purpose == BAR_EPOCHS ? UNIT_EPOCH : UNIT_STEP;
    timeline->clock_kind =
        isnan(first_with_purpose(log, purpose)->start_clock) ? CLOCK_NONE : log->clock_kind;
}

static int mark_by_record(gconstpointer left, gconstpointer right) {
    const Mark *a = left;
    const Mark *b = right;
    return (a->record > b->record) - (a->record < b->record);
}

void bar_choice_add_evaluations(const BarLog *log, Timeline *timeline) {
    const Interval *steps = (const Interval *)timeline->steps->data;
    guint next = 0;
    for (guint i = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        bool evaluates = bar->purpose == BAR_EVALUATION;
        if (!evaluates && bar->validation_seconds == 0)
            continue;
        uint32_t record = evaluates ? bar->first_record : bar->last_record;
        while (next < timeline->steps->len && steps[next].record <= record)
            next++;
        if (next == 0)
            continue; /* a sanity check before training */
        bool nested = next < timeline->steps->len && !(steps[next].flags & OWN_CLOCK);
        Interval evaluation = {.clock = NAN,
                               .step = steps[next - 1].step,
                               .steps = evaluates ? bar->count : 1,
                               .epoch = steps[next - 1].epoch,
                               .record = record,
                               .seconds =
                                   (float)(evaluates ? bar->seconds : bar->validation_seconds),
                               .data_seconds = NAN,
                               .timer = NAN,
                               .flags = nested ? NESTED : 0};
        Mark mark = {g_intern_static_string("evaluation"), record, bar->line, NAN, false, false};
        g_array_append_val(timeline->evaluations, evaluation);
        if (evaluates)
            g_array_append_val(timeline->marks, mark);
    }
    g_array_sort(timeline->marks, mark_by_record);
}
