/* A counter rises by a steady stride, and falls only where its epoch turns. */
#include "parsers/infer/counters.h"

#include "parsers/base/limits.h"
#include "parsers/model/values.h"
#include "parsers/timing/tangle.h"

enum {
    LEAST_TO_COUNT_UNNAMED = 4,
    FEW_LINES = 8,  /* may be one epoch's summary, from each rank */
    LEAST_BATCH = 8 /* a stride of 640 or 1600 that is no round number is a batch size times one */
};

static const double RANKS_SHARE =
    0.02; /* of the lines advance, where each of fifty ranks prints one */
static const double STRAY_FALLS =
    0.25;                          /* of the rises: restarts, and epochs that no column names */
static const double REGULAR = 0.6; /* of the rises: an epoch's last may be short, and lines lost */
static const double EVEN = 0.8;    /* of them, where each is a whole epoch's steps */
static const double ABOUT = 0.1;   /* a bucketing sampler moves an epoch's length less */
static const double LEAST_HEADWAY = 0.1; /* of epochs that two jobs write to one file by turns */

/* How a column moves from line to line, as shares of the lines. */
typedef struct {
    double rises, falls;
    double regular;     /* of the rises, those by the usual stride */
    double even;        /* those by about that much */
    double falls_alone; /* while the epoch stays */
    double turns_alone; /* of the epoch's rises, those at which it does not fall */
    double stride;
    double headway; /* its net rise, as a share of all its movement */
} Motion;

static Motion motion_of(const Column *column, const Column *epoch, bool backwards) {
    g_autoptr(GArray) rises = values_new();
    guint count = column->values->len;
    double falls = 0;
    double falls_alone = 0;
    double turns = 0;
    Mean direction = {0};
    double turns_alone = 0;
    for (guint n = 0, before = count; n < count; n++) {
        guint i = backwards ? count - 1 - n : n;
        if (isnan(column_value(column, i)))
            continue;
        double change = before < count ? column_value(column, i) - column_value(column, before) : 0;
        bool turned =
            before < count && fabs(column_value(epoch, i) - column_value(epoch, before)) > 0;
        values_add(rises, change > 0 ? change : NAN);
        falls += change < 0;
        mean_add(&direction, copysign(1, change), fabs(change));
        falls_alone += change < 0 && !turned;
        turns += turned;
        turns_alone += turned && change >= 0;
        before = i;
    }
    double stride = quantile_of(rises, 0.5);
    double regular = 0;
    double even = 0;
    for (guint i = 0; i < rises->len; i++) {
        regular += g_array_index(rises, double, i) == stride;
        even += fabs(g_array_index(rises, double, i) - stride) <= ABOUT * stride;
    }
    double pairs = fmax((double)column->count - 1, 1);
    return (Motion){rises->len / pairs,
                    falls / pairs,
                    regular / MAX(rises->len, 1),
                    even / MAX(rises->len, 1),
                    falls_alone / pairs,
                    turns > 0 ? turns_alone / turns : NAN,
                    stride,
                    mean_of(direction)};
}

typedef struct {
    Lexicon lexicon;
    const Stream *stream;
    bool backwards;
} Study;

static const Column *column_at(const Study *study, guint c) {
    return c < study->stream->columns->len ? study->stream->columns->pdata[c] : NULL;
}

static bool is_number(const Study *study, const Column *column) {
    return !column->is_duration && *column->unit != '%' &&
           column->count * 2 > study->stream->rows->len;
}

static bool names(const Study *study, const Column *column, Word word) {
    return label_says(study->lexicon, column, word) ||
           (!label_says(study->lexicon, column, WORD_STEP) &&
            !label_says(study->lexicon, column, WORD_EPOCH) &&
            unit_says(study->lexicon, column, word));
}

/* "120/500 batches": the word after the total names the counter too. */
static bool is_called(const Study *study, guint c, const Column *total, Word word) {
    const Column *column = column_at(study, c);
    return names(study, column, word) ||
           (total && !*column->label && unit_says(study->lexicon, total, word));
}

static const Column *total_of(const Study *study, guint c) {
    const Column *next = column_at(study, c + 1);
    bool follows = next && next->key == column_at(study, c)->key * 31 + 1;
    follows |= next && study->stream->heading && next->key == column_at(study, c)->key + 1;
    if (!follows || next->joint != '/' || !next->is_whole)
        return NULL;
    Motion motion = motion_of(next, NULL, false);
    return motion.rises <= 0.5 && motion.rises <= motion.falls + 0.1 ? next : NULL;
}

static const Column *named_epoch(const Study *study) {
    const Column *best = NULL;
    double best_score = 0;
    for (guint c = 0; column_at(study, c); c++) {
        const Column *column = column_at(study, c);
        if (!is_number(study, column) || column->quanta || column->joint == '/' ||
            !is_called(study, c, total_of(study, c), WORD_EPOCH) ||
            label_says(study->lexicon, column, WORD_ASIDE))
            continue;
        Motion motion = motion_of(column, NULL, study->backwards);
        double score =
            motion.falls > motion.rises / 2 && motion.falls > 0.1 && motion.headway < LEAST_HEADWAY
                ? 0
                : 1 + (motion.rises > 0) + column->is_whole / 2.0;
        best = score > best_score ? column : best;
        best_score = fmax(score, best_score);
    }
    return best;
}

/* An earlier column that turns just where this one starts over, as in "[3, 200]" and "15/29
 * 40/165". */
static const Column *paired_epoch(const Study *study, guint step) {
    for (guint c = step; c-- > 0 && step - c <= 3;) {
        const Column *column = column_at(study, c);
        if (!is_number(study, column) || !column->is_whole || column->joint == '/')
            continue;
        Motion own = motion_of(column, NULL, study->backwards);
        Motion pair = motion_of(column_at(study, step), column, study->backwards);
        bool turns_with_it =
            own.stride == 1 && pair.turns_alone < 0.1 && pair.falls_alone <= pair.falls / 4;
        /* Lines that come less often than epochs fall anywhere in them. */
        bool outruns_it =
            total_of(study, step) && pair.falls > 0.1 && pair.falls_alone == 0 && own.falls == 0;
        if (turns_with_it || outruns_it)
            return column;
    }
    return NULL;
}

/* How two counters nest shows the epoch, whatever it is called. */
static const Column *nested_epoch(const Study *study) {
    for (guint c = 1; column_at(study, c); c++) {
        const Column *column = column_at(study, c);
        if (!is_number(study, column) || !column->is_whole || column->joint == '/')
            continue;
        Motion motion = motion_of(column, NULL, study->backwards);
        bool counts = motion.rises > 0.3 && (motion.regular > REGULAR || total_of(study, c));
        const Column *epoch = counts ? paired_epoch(study, c) : NULL;
        if (epoch)
            return epoch;
    }
    return NULL;
}

static bool is_round(double stride) {
    while (stride >= 10 && fmod(stride, 10) == 0)
        stride /= 10;
    return stride <= 5 || stride == 25 || stride == 15 || stride == 125 || stride == 75;
}

static Unit unit_counted(const Study *study, guint c, const Column *total, double stride,
                         bool *named) {
    static const struct {
        Word word;
        Unit unit;
    } words[] = {{WORD_SAMPLES, UNIT_SAMPLE},
                 {WORD_TOKENS, UNIT_TOKEN},
                 {WORD_EPISODE, UNIT_EPISODE},
                 {WORD_ROUND, UNIT_ROUND},
                 {WORD_STEP, UNIT_STEP}};
    *named = true;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (is_called(study, c, total, words[i].word))
            return words[i].unit;
    }
    *named = false;
    return fmod(stride, LEAST_BATCH) == 0 && !is_round(stride) ? UNIT_SAMPLE : UNIT_STEP;
}

/* Two jobs' counts, by turns. */
static bool is_tangled(const Column *column, const Column *epoch) {
    guint length = column->values->len;
    g_autofree Count *counts = g_new(Count, length + 1);
    for (guint i = 0; i < length; i++)
        counts[i] = (Count){.step = column_value(column, i), .epoch = column_value(epoch, i)};
    return tangle_study(counts, length).stride > 0;
}

static double as_counter(const Study *study, guint c, const Column *epoch, Counters *counters) {
    const Column *column = column_at(study, c);
    if (!is_number(study, column) || !column->is_whole || column == epoch ||
        column_value(column, column->values->len - 1) > LIMIT_COUNTER ||
        label_says(study->lexicon, column, WORD_EPOCH) ||
        label_says(study->lexicon, column, WORD_NO_COUNTER) ||
        unit_says(study->lexicon, column, WORD_ANY_RATE) ||
        unit_says(study->lexicon, column, WORD_BYTES) ||
        label_says(study->lexicon, column, WORD_ASIDE))
        return 0;
    const Column *total = total_of(study, c);
    Motion motion = motion_of(column, epoch, study->backwards);
    *counters = (Counters){.step = column,
                           .total = total,
                           .epoch = epoch,
                           .stride = motion.stride,
                           .newest_first = study->backwards};
    counters->unit = unit_counted(study, c, total, motion.stride, &counters->named);
    bool vouched_for = counters->named || total || motion.turns_alone < 0.1;
    bool sweeps =
        ((total && counters->named) || ((total || counters->named) && motion.regular > 0.9)) &&
        motion.falls_alone <= motion.rises;
    /* Once an epoch, it is the epoch again, or a score such as "6620/10000". */
    bool with_epoch = epoch && !counters->named &&
                      (motion.stride == 1 || (total && motion.even < EVEN)) &&
                      motion_of(epoch, NULL, study->backwards).rises >= motion.rises;
    if (motion.rises < (vouched_for ? RANKS_SHARE : 0.7) ||
        (motion.falls_alone > STRAY_FALLS * motion.rises && !sweeps &&
         !is_tangled(column, epoch)) ||
        with_epoch ||
        (!counters->named && !column->quanta &&
         motion.regular < (total && motion.falls_alone == 0 ? 0 : REGULAR)) ||
        (!vouched_for && column->count < LEAST_TO_COUNT_UNNAMED))
        return 0;
    bool numbers_lines = c == 0 && !*column->label && !total && motion.stride == 1;
    bool is_step = counters->named && counters->unit == UNIT_STEP;
    return (numbers_lines ? 0.5 : 1) + 3 * is_step + counters->named + 2 * (total != NULL) +
           label_says(study->lexicon, column, WORD_GLOBAL) * is_step + 4 * motion.rises +
           motion.regular - 3 * label_says(study->lexicon, column, WORD_MICRO);
}

static double best_counter(const Study *study, Counters *best) {
    const Column *epoch = named_epoch(study);
    epoch = epoch ? epoch : nested_epoch(study);
    double best_score = 0;
    *best = (Counters){.epoch = epoch, .unit = UNIT_LINE, .newest_first = study->backwards};
    for (guint c = 0; column_at(study, c); c++) {
        Counters counters;
        double score = as_counter(study, c, epoch, &counters);
        *best = score > best_score ? counters : *best;
        best_score = fmax(score, best_score);
    }
    return best_score > 0 ? best_score : epoch ? motion_of(epoch, NULL, study->backwards).rises : 0;
}

static const Column *total_after(const Study *study, const Column *column) {
    guint c = 0;
    return column && g_ptr_array_find(study->stream->columns, column, &c) ? total_of(study, c)
                                                                          : NULL;
}

/* An epoch's short last batch is left out. */
static int32_t batch_of(const Counters *counters) {
    int32_t divisor = 0;
    for (guint i = 0; i < counters->step->values->len; i++) {
        double samples = column_value(counters->step, i);
        if (samples > 0 && samples <= LIMIT_COUNTER && samples != column_value(counters->total, i))
            divisor = common_divisor((int32_t)samples, divisor);
    }
    return divisor;
}

/* "[49/100][319/320]": a second pair that stands still is the step at which each epoch prints. */
static bool has_fixed_step_after(const Study *study, const Column *total) {
    guint c = 0;
    if (!total || !g_ptr_array_find(study->stream->columns, total, &c) || !column_at(study, c + 1))
        return false;
    const Column *step = column_at(study, c + 1);
    Motion motion = motion_of(step, NULL, false);
    return !*step->label && total_of(study, c + 1) && motion.rises + motion.falls == 0;
}

guint counters_propose(Lexicon lexicon, const Stream *stream, Counters ways[MOST_COUNTINGS]) {
    Study study = {lexicon, stream, false};
    Counters best;
    Counters reversed;
    double score = best_counter(&study, &best);
    if ((stream->heading || stream->example.start[0] == '{') &&
        best_counter(&(Study){lexicon, stream, true}, &reversed) > score + 1)
        best = reversed;
    /* A bare 1, 2, 3 on lines that each report a validation counts epochs. */
    if (best.step && !best.named && !best.epoch &&
        motion_of(best.step, NULL, best.newest_first).stride == 1 &&
        (lexicon_finds(lexicon, WORD_EVALUATING, stream_words(stream)) ||
         has_fixed_step_after(&study, best.total)))
        best = (Counters){.epoch = best.step, .unit = UNIT_LINE, .newest_first = best.newest_first};
    best.epochs = total_after(&study, best.epoch);
    best.batch = best.unit == UNIT_SAMPLE ? batch_of(&best) : 0;
    guint count = 0;
    ways[count++] = best;
    if (!best.step && best.epoch &&
        ((stream->rows->len <= FEW_LINES && label_says(lexicon, best.epoch, WORD_OF_EPOCH)) ||
         motion_of(best.epoch, NULL, best.newest_first).rises > 0))
        ways[count++] = (Counters){.epoch = best.epoch,
                                   .unit = UNIT_EPOCH,
                                   .named = true,
                                   .newest_first = best.newest_first};
    return count;
}
