/* Scores each trial by whether its lines train, how finely and surely it times them, and how much
 * of the log it covers. */
#include "parsers/infer/infer.h"

enum {
    MOST_TRIALS = 24,
    MOST_RECIPES = 4,
    MANY_LINES = 10,     /* a pipeline's "step 1" to "step 5" are fewer */
    MANY_UNCOUNTED = 20, /* without a counter, nothing else shows a loop */
    OUTNUMBERING = 200,  /* times as many; uncounted lines may outnumber real steps by less */
    LEAST_FURTHER = 5,   /* intervals, for another layout to be worth following */
};

/* How surely the lines are the training's. */
static const double LEARNS = 1;
static const double LEARNS_NEARBY = 0.8;
static const double ONLY_NAMED = 0.25;
static const double EVALUATES = 0.04; /* a factor: such lines serve only where nothing else does */

static const double FINENESS = 0.25; /* the power of the intervals by which a reading gains */

typedef struct {
    Trial trial;
    double training;
    double score;
} Candidate;

static void candidate_clear(gpointer candidate) {
    trial_clear(&((Candidate *)candidate)->trial);
}

static guint first_row(const Stream *stream) {
    return stream_row(stream, 0);
}

static guint last_row(const Stream *stream) {
    return stream_row(stream, stream->rows->len - 1);
}

static double shared_rows(const Stream *a, const Stream *b) {
    return (double)MIN(last_row(a), last_row(b)) - MAX(first_row(a), first_row(b));
}

static int by_row(gconstpointer left, gconstpointer right) {
    return (((const Mention *)left)->row > ((const Mention *)right)->row) -
           (((const Mention *)left)->row < ((const Mention *)right)->row);
}

/* As the remarks will hear them. */
static GArray *find_mentions(Lexicon lexicon, const Census *census, const GPtrArray *streams) {
    GArray *mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    for (guint s = 0; s < streams->len; s++) {
        const Stream *stream = streams->pdata[s];
        for (guint i = 0;
             lexicon_finds(lexicon, WORD_EPOCH_LINE, stream->example) && i < stream->rows->len;
             i++) {
            Mention mention = {
                stream_row(stream, i),
                lexicon_number(lexicon, WORD_EPOCH_LINE,
                               backlog_at(census->backlog, stream_row(stream, i))->text)};
            if (mention.epoch >= 0)
                g_array_append_val(mentions, mention);
        }
    }
    g_array_sort(mentions, by_row);
    return mentions;
}

static bool learning_is_nearby(const Evidence *evidence, const Stream *stream) {
    for (guint s = 0; s < evidence->streams->len; s++) {
        const Stream *other = evidence->streams->pdata[s];
        if (other->learns && other->rows->len * 2 >= stream->rows->len &&
            shared_rows(stream, other) * 2 >= last_row(stream) - first_row(stream))
            return true;
    }
    return false;
}

static bool has_own_timer(const Trial *trial) {
    for (guint u = 0; u < trial->uses->len; u++) {
        const Use *use = &g_array_index(trial->uses, Use, u);
        if (use->role == LINE_COUNTS && use->field != FIELD_CLOCK)
            return true;
    }
    return false;
}

/* A loss changes from line to line; settings that are printed at each start seldom do. */
static bool keeps_changing(const Stream *stream) {
    guint rows = MIN(stream->rows->len, (guint)MANY_UNCOUNTED);
    for (guint c = 0; c < stream->columns->len; c++) {
        const Column *column = stream->columns->pdata[c];
        guint changes = 0;
        for (guint i = 1; column->key != STAMP_KEY && i < rows; i++)
            changes += fabs(column_value(column, i) - column_value(column, i - 1)) > 0;
        if (changes * 2 >= rows)
            return true;
    }
    return false;
}

/* Timestamps alone would make a training log of any server's log, or of a list of results. */
static double training_evidence(const Evidence *evidence, const Trial *trial, guint all_rows) {
    Lexicon lexicon = evidence->lexicon;
    const Stream *stream = trial->stream;
    const Counters *counters = &trial->counters;
    bool trains = lexicon_finds(lexicon, WORD_TRAIN, stream->example);
    bool nearby = learning_is_nearby(evidence, stream);
    if (!stream->learns && !trains && !trial->per_step && !counters->epoch &&
        lexicon_finds(lexicon, WORD_CHORE, stream->example))
        return 0;
    if (counters->unit == UNIT_LINE) {
        bool loops = trial->lines >= MANY_UNCOUNTED ||
                     (trial->lines * 2 >= all_rows && (trial->lines >= 3 || trial->per_step)) ||
                     (trial->lines >= 3 && has_own_timer(trial) && trial->belief >= 0.7);
        bool plain =
            has_own_timer(trial)
                ? stream->learns || trains || trial->per_step || nearby ||
                      trial->timed_by == FIELD_DATA || stream->columns->len == 1
                : lexicon_finds(lexicon, WORD_LOSS, stream_words(stream)) && keeps_changing(stream);
        return loops && plain ? (stream->learns || trial->per_step ? LEARNS : ONLY_NAMED) : 0;
    }
    bool in_pairs = counters->step && counters->epoch;
    if (stream->learns || in_pairs || ((nearby || (trains && counters->step)) && counters->named))
        return stream->learns ? LEARNS : LEARNS_NEARBY;
    return trial->per_step || trains || counters->unit == UNIT_EPOCH || nearby ||
                   ((counters->named || counters->total) && trial->lines >= MANY_LINES &&
                    has_own_timer(trial)) ||
                   (counters->named && counters->unit == UNIT_STEP &&
                    (stream->heading || trial->lines >= MANY_UNCOUNTED))
               ? ONLY_NAMED
               : 0;
}

/* Steps before epochs before lines, and seconds before what only hints at them. */
static double worth_of(const Trial *trial) {
    static const double by_unit[UNIT_COUNT] = {
        [UNIT_STEP] = 4,  [UNIT_SAMPLE] = 3,    [UNIT_TOKEN] = 2, [UNIT_EPOCH] = 1.5,
        [UNIT_ROUND] = 1, [UNIT_EPISODE] = 1.5, [UNIT_LINE] = 0.2};
    Unit unit = trial->counters.unit;
    double worth = trial->whole_epochs ? by_unit[UNIT_EPOCH] * 0.6 * (unit == UNIT_LINE ? 0.3 : 1)
                   : unit == UNIT_LINE && trial->per_step ? by_unit[UNIT_STEP] / 3
                                                          : by_unit[unit];
    if (trial->counters.step && !trial->counters.named && !trial->counters.total &&
        !trial->counters.epoch)
        worth /= 2;
    if (trial->timed_by == FIELD_SAMPLE_RATE || trial->timed_by == FIELD_DATA)
        worth /= 50;
    if (trial->timed_by == FIELD_ETA)
        worth /= 10;
    return worth * fmin(trial->belief, 1.3) * pow(trial->intervals, FINENESS) *
           fmin((double)trial->intervals / LEAST_FURTHER, 1);
}

static int best_first(gconstpointer left, gconstpointer right) {
    return (((const Candidate *)left)->score < ((const Candidate *)right)->score) -
           (((const Candidate *)left)->score > ((const Candidate *)right)->score);
}

static bool may_mark_progress(const Evidence *evidence, const Stream *stream, Counters counters) {
    for (guint c = 0; counters.unit == UNIT_LINE && c < evidence->clues->len; c++) {
        const Clue *clue = &g_array_index(evidence->clues, Clue, c);
        if (clue->stream == stream && (clue->claim != FIELD_CLOCK || stream->learns))
            return true;
    }
    return counters.unit != UNIT_LINE;
}

/* An unnamed counter that ticks once in each epoch of another counts those epochs. */
static bool counts_epochs_of(const Trial *trial, const Candidate *other) {
    const Counters *counters = &trial->counters;
    return counters->unit == UNIT_STEP && !counters->named && !counters->epoch &&
           other->score > 0 && other->trial.whole_epochs &&
           ABS((int)other->trial.epochs - (int)trial->lines) <= 1;
}

/* A few step counts beside hundreds of training lines are settings, printed at each start. */
static bool is_a_handful_beside(const Trial *trial, const Candidate *other) {
    return trial->counters.unit == UNIT_STEP && trial->intervals < MANY_LINES &&
           other->training >= LEARNS && other->trial.intervals > OUTNUMBERING * trial->intervals;
}

static void demote(GArray *candidates, bool (*yields_to)(const Trial *, const Candidate *)) {
    Candidate *all = (Candidate *)candidates->data;
    for (guint c = 0; c < candidates->len; c++) {
        for (guint other = 0; other < candidates->len; other++) {
            if (yields_to(&all[c].trial, &all[other]))
                all[c].score = fmin(all[c].score, all[other].score / 2);
        }
    }
}

static GArray *try_streams(const Evidence *evidence, guint all_rows) {
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    guint uncounted = 0;
    for (guint s = 0; s < evidence->streams->len && candidates->len < MOST_TRIALS + uncounted;
         s++) {
        const Stream *stream = evidence->streams->pdata[s];
        Counters ways[MOST_COUNTINGS];
        guint count = stream->rows->len > 1 || all_rows < MANY_LINES
                          ? counters_propose(evidence->lexicon, stream, ways)
                          : 0;
        for (guint w = 0; w < count; w++) {
            if (!may_mark_progress(evidence, stream, ways[w]) ||
                (ways[w].unit == UNIT_LINE && uncounted++ >= MOST_TRIALS / 2))
                continue;
            Candidate candidate = {trial_run(evidence, stream, ways[w]), 0, 0};
            candidate.training = training_evidence(evidence, &candidate.trial, all_rows) *
                                 (stream->evaluates ? EVALUATES : 1);
            double span = (last_row(stream) - first_row(stream) + 1.0) *
                          (candidate.trial.lines + 1) / MAX(candidate.trial.lines, 1);
            candidate.score = candidate.training * worth_of(&candidate.trial) * sqrt(span);
            g_array_append_val(candidates, candidate);
        }
    }
    demote(candidates, counts_epochs_of);
    demote(candidates, is_a_handful_beside);
    g_array_sort(candidates, best_first);
    return candidates;
}

/* Lines that count steps and time nothing still show how long an epoch is. */
static double epoch_length_beside(const GArray *candidates, const Trial *trial) {
    for (guint c = 0; c < candidates->len; c++) {
        const Trial *other = &g_array_index(candidates, Candidate, c).trial;
        if (other->counters.step && other->epoch_length > 0 && !other->stream->evaluates &&
            shared_rows(other->stream, trial->stream) > 0 && other->epochs * 2 >= trial->lines)
            return other->epoch_length;
    }
    return 0;
}

static bool lies_apart(const Candidate *candidate, const GPtrArray *recipes) {
    const Stream *stream = candidate->trial.stream;
    for (guint r = 0; r < recipes->len; r++) {
        const Recipe *recipe = recipes->pdata[r];
        if (first_row(stream) <= recipe->last_row && last_row(stream) >= recipe->first_row)
            return false;
    }
    return candidate->training >= LEARNS_NEARBY && candidate->trial.intervals >= LEAST_FURTHER &&
           candidate->trial.counters.unit != UNIT_LINE;
}

GPtrArray *infer_recipes(Lexicon lexicon, const Census *census, const GPtrArray *streams) {
    g_autoptr(GArray) clues = clues_find(lexicon, streams);
    GPtrArray *recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    if (clues->len == 0)
        return recipes;
    g_autoptr(GArray) mentions = find_mentions(lexicon, census, streams);
    Evidence evidence = {lexicon, streams, clues, mentions};
    g_autoptr(GArray) candidates = try_streams(&evidence, backlog_length(census->backlog));
    for (guint c = 0; c < candidates->len && recipes->len < MOST_RECIPES; c++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, c);
        Trial *trial = &candidate->trial;
        if (!(candidate->score > 0) || (recipes->len > 0 && !lies_apart(candidate, recipes)))
            continue;
        if (trial->counters.unit == UNIT_EPOCH && trial->epoch_length == 0)
            trial->epoch_length = epoch_length_beside(candidates, trial);
        g_ptr_array_add(recipes, recipe_new(lexicon, trial));
    }
    return recipes;
}
