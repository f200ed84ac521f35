/* The words are those of formats/vocabulary.md. */
#include "parsers/infer/clues.h"

#include "parsers/timing/plan.h"

enum {
    FIRST_SERIAL_DAY = 40000, /* 2009 */
    LAST_SERIAL_DAY = 60000,
    SHORTEST_RUN = 60, /* seconds; a shorter time after a slash is a second timer */
};

/* How surely a name says that a time is the training's. */
static const double NAMES_THE_WORK = 1;    /* "step time", "epoch time" */
static const double PLAIN = 0.8;           /* "time", "took" */
static const double QUALIFIED = 0.4;       /* "reward time": perhaps only a part */
static const double ON_A_LINE_APART = 0.7; /* a factor, where the line shows no training */
static const double OF_OTHER_WORK = 0.15;  /* a factor, where it tells of loading or saving */
static const double OF_EVALUATION =
    0.35; /* and of validation, though the time may be the epoch's */

static bool either_says(Lexicon lexicon, const Column *column, Word word) {
    return label_says(lexicon, column, word) || unit_says(lexicon, column, word);
}

static bool as_clock(Lexicon lexicon, Clue *clue) {
    const Column *column = clue->column;
    if (column->key != STAMP_KEY && !column->is_duration && *column->label &&
        !label_says(lexicon, column, WORD_CLOCK))
        return false;
    double usual = column_usual_value(column);
    bool serial = *column->label && !column->is_duration && !column->is_whole &&
                  column->quantum < 1e-4 && usual > FIRST_SERIAL_DAY && usual < LAST_SERIAL_DAY &&
                  label_says(lexicon, column, WORD_DATE);
    clue->unit = column->key == STAMP_KEY ? 1
                 : serial                 ? SECONDS_PER_DAY
                                          : clock_from_unix(usual) / usual;
    clue->offset = serial ? -(double)DAYS_FROM_1900_TO_1970 * SECONDS_PER_DAY : 0;
    clue->claim = FIELD_CLOCK;
    return clue->unit > 0;
}

static bool as_rate(Lexicon lexicon, Clue *clue) {
    const Column *column = clue->column;
    bool by_unit = unit_says(lexicon, column, WORD_ANY_RATE);
    Span name = span_of(by_unit ? column->unit : column->label);
    if (column->is_duration || !lexicon_finds(lexicon, WORD_ANY_RATE, name))
        return false;
    bool of_steps = lexicon_finds(lexicon, WORD_STEP_RATE, name);
    clue->claim = of_steps ? FIELD_RATE : FIELD_SAMPLE_RATE;
    clue->unit = lexicon_finds(lexicon, WORD_MINUTES, name) ? 60 : 1;
    clue->weight =
        (of_steps || lexicon_finds(lexicon, WORD_SAMPLE_RATE, name) ? PLAIN : QUALIFIED) *
        (label_says(lexicon, column, WORD_AVERAGE) ? 0.9 : 1);
    return true;
}

static Field part_named(Lexicon lexicon, const Column *column) {
    static const Word words[STEP_PARTS] = {WORD_FORWARD,       WORD_BACKWARD, WORD_OPTIMIZER,
                                           WORD_COMMUNICATION, WORD_SAVE,     WORD_COMPUTE};
    if (label_says(lexicon, column, WORD_DATA))
        return FIELD_DATA;
    for (StepPart part = STEP_PARTS; part-- > 0;) {
        if (label_says(lexicon, column, words[part]))
            return FIELD_FIRST_PART + part;
    }
    return NO_FIELD;
}

static double unit_named(Lexicon lexicon, const Column *column, Span line) {
    return column->is_duration || label_says(lexicon, column, WORD_SECONDS) ? 1
           : label_says(lexicon, column, WORD_MILLISECONDS) ||
                   lexicon_finds(lexicon, WORD_ALL_MILLISECONDS, line)
               ? 1e-3
           : label_says(lexicon, column, WORD_MINUTES) ? 60
           : label_says(lexicon, column, WORD_HOURS)   ? 3600
                                                       : 0;
}

static bool as_time(Lexicon lexicon, Clue *clue, bool line_has_times) {
    const Column *column = clue->column;
    Field part = part_named(lexicon, column);
    bool is_eta = either_says(lexicon, column, WORD_ETA);
    bool is_time = column->is_duration || label_says(lexicon, column, WORD_DURATION) ||
                   (is_eta && !column->is_whole) ||
                   (clue->mean && label_says(lexicon, column, WORD_PER_STEP)) ||
                   (part != NO_FIELD && (line_has_times || clue->mean) && !column->is_whole);
    bool ends_a_name = g_str_has_suffix(column->label, "-") && part != NO_FIELD; /* "opt-350m" */
    bool of_evaluation =
        label_says(lexicon, column, WORD_EVALUATING) && !label_says(lexicon, column, WORD_TRAIN);
    bool is_ordinal = column->is_whole && !column->is_duration &&
                      label_says(lexicon, column, WORD_NUMBERS_ONE); /* "time for epoch 3 is" */
    if (!is_time || ends_a_name || of_evaluation || is_ordinal ||
        label_says(lexicon, column, WORD_NOT_DURATION) ||
        (!column->is_duration && (column->quanta || unit_says(lexicon, column, WORD_NOT_DURATION))))
        return false;
    bool per_step = either_says(lexicon, column, WORD_PER_STEP) ||
                    (clue->mean && label_says(lexicon, column, WORD_PLAIN_TIME));
    bool is_mean = strchr(column->unit, '/') || strstr(column->unit, " per ") ||
                   strchr(column->label, '/') || label_says(lexicon, column, WORD_AVERAGE);
    bool spans = label_says(lexicon, column, WORD_INTERVAL) ||
                 lexicon_finds(lexicon, WORD_SPAN, clue->stream->example);
    clue->of_epoch = !per_step && either_says(lexicon, column, WORD_OF_EPOCH);
    clue->per_epoch = clue->of_epoch && is_mean;
    clue->unit = unit_named(lexicon, column, clue->stream->example);
    clue->claim = is_eta                    ? FIELD_ETA
                  : part != NO_FIELD        ? part
                  : per_step                ? (is_mean ? FIELD_WINDOW : FIELD_LAST)
                  : spans || clue->of_epoch ? FIELD_INTERVAL
                  : label_says(lexicon, column, WORD_ELAPSED) ? FIELD_ELAPSED
                                                              : FIELD_TIME;
    clue->weight =
        per_step || clue->of_epoch || label_says(lexicon, column, WORD_TRAIN)       ? NAMES_THE_WORK
        : is_eta || label_says(lexicon, column, WORD_PLAIN_TIME) || !*column->label ? PLAIN
                                                                                    : QUALIFIED;
    if (label_says(lexicon, column, WORD_AVERAGE))
        clue->weight *= 0.9; /* the figure itself is better, if the line has both */
    return true;
}

/* What the rest of its line says of a time. */
static double weight_of_line(Lexicon lexicon, const Clue *clue) {
    const Stream *stream = clue->stream;
    if (stream->evaluates)
        return clue->of_epoch ? 1 : OF_EVALUATION;
    if (stream->learns || clue->weight >= NAMES_THE_WORK || stream->heading)
        return 1;
    return lexicon_finds(lexicon, WORD_CHORE, stream->example) && clue->claim != FIELD_DATA
               ? OF_OTHER_WORK
           : lexicon_finds(lexicon, WORD_TRAINING, stream->example) ? 1
                                                                    : ON_A_LINE_APART;
}

/* "0.11 (0.12)": a meter's last value and its mean. */
static const Column *mean_after(const Stream *stream, guint c) {
    const Column *column = stream->columns->pdata[c];
    const Column *next = c + 1 < stream->columns->len ? stream->columns->pdata[c + 1] : NULL;
    return next && next->joint == '(' && !*next->label && !next->is_whole && !column->is_whole &&
                   !strchr(next->unit, '/') && next->is_duration == column->is_duration
               ? next
               : NULL;
}

/* "4.4h/7.8h": the time so far, over that which the whole will take. */
static bool has_total_after(const Stream *stream, guint c) {
    const Column *column = stream->columns->pdata[c];
    const Column *next = c + 1 < stream->columns->len ? stream->columns->pdata[c + 1] : NULL;
    return next && g_str_has_suffix(column->unit, "/") && column->is_duration &&
           next->is_duration &&
           column_usual_value(next) >= fmax(column_usual_value(column), SHORTEST_RUN);
}

static void add_clues(Lexicon lexicon, const Stream *stream, GArray *clues) {
    bool has_times = lexicon_finds(lexicon, WORD_ANY_TIME, stream_words(stream));
    for (guint c = 0; c < stream->columns->len; c++) {
        const Column *column = stream->columns->pdata[c];
        Clue clue = {
            .stream = stream, .column = column, .mean = mean_after(stream, c), .weight = 1};
        if (column->count == 0 || !(as_clock(lexicon, &clue) || as_rate(lexicon, &clue) ||
                                    as_time(lexicon, &clue, has_times)))
            continue;
        if (clue.claim != FIELD_CLOCK)
            clue.weight *= weight_of_line(lexicon, &clue);
        bool has_total = has_total_after(stream, c);
        clue.claim = has_total ? FIELD_ELAPSED : clue.claim;
        c += has_total || (clue.claim != FIELD_CLOCK && clue.mean);
        g_array_append_val(clues, clue);
    }
}

GArray *clues_find(Lexicon lexicon, const GPtrArray *streams) {
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(Clue));
    for (guint s = 0; s < streams->len; s++)
        add_clues(lexicon, streams->pdata[s], clues);
    return clues;
}

char *clue_throughput_unit(Lexicon lexicon, const Clue *clue) {
    static const struct {
        Word word;
        const char *unit;
    } units[] = {{WORD_TOKEN_RATE, "tokens/s"},
                 {WORD_IMAGE_RATE, "images/s"},
                 {WORD_SAMPLE_RATE, "samples/s"}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (either_says(lexicon, clue->column, units[i].word))
            return g_strdup(units[i].unit);
    }
    return g_strdup("items/s");
}
