/* Scores each column for each role. */
#include "parsers/infer/roles.h"

#include "parsers/model/values.h"

#include "parsers/text/clock.h"

enum {
    LEAST_TO_COUNT_UNNAMED = 4
};

/* How a column moves from line to line, as shares of the lines. */
typedef struct {
    double present, rises, falls, regular;
    double typical;
} Behaviour;

typedef struct {
    Lexicon lexicon;
    GPtrArray *columns;
    Behaviour *behaviours;
} Study;

typedef double (*Scorer)(const Study *study, guint c);

static Column *column_at(const Study *study, guint c) {
    return study->columns->pdata[c];
}

static Behaviour observe(const Column *column) {
    const double *values = (const double *)column->values->data;
    g_autofree double *scratch = g_new(double, column->values->len);
    size_t present = 0;
    size_t rises = 0;
    size_t falls = 0;
    size_t regular = 0;
    double before = NAN;
    for (guint i = 0; i < column->values->len; i++) {
        if (isnan(values[i]))
            continue;
        if (values[i] > before)
            scratch[rises++] = values[i] - before;
        falls += values[i] < before;
        present++;
        before = values[i];
    }
    double stride = median(scratch, rises);
    for (size_t i = 0; i < rises; i++)
        regular += scratch[i] == stride;
    double pairs = fmax((double)present - 1, 1);
    return (Behaviour){(double)present / column->values->len, (double)rises / pairs,
                       (double)falls / pairs, (double)regular / fmax((double)rises, 1), before};
}

static bool label_says(const Study *study, guint c, Word word) {
    return lexicon_finds(study->lexicon, word, span_of(column_at(study, c)->label));
}

static bool unit_says(const Study *study, guint c, Word word) {
    return lexicon_finds(study->lexicon, word, span_of(column_at(study, c)->unit));
}

static bool either_says(const Study *study, guint c, Word word) {
    return label_says(study, c, word) || unit_says(study, c, word);
}

static bool has_total(const Study *study, guint c) {
    return c + 1 < study->columns->len && column_at(study, c + 1)->joint == '/' &&
           !column_at(study, c + 1)->anchored && column_at(study, c + 1)->whole &&
           study->behaviours[c + 1].rises < 0.1;
}

static double as_clock(const Study *study, guint c) {
    const Behaviour *moves = &study->behaviours[c];
    bool named = label_says(study, c, WORD_DURATION) || label_says(study, c, WORD_ELAPSED) ||
                 !*column_at(study, c)->label || strstr(column_at(study, c)->label, "ts");
    return named && !isnan(clock_from_unix(moves->typical)) && moves->rises > 0 &&
           moves->falls < 0.1;
}

static double as_step(const Study *study, guint c) {
    const Behaviour *moves = &study->behaviours[c];
    if (!column_at(study, c)->whole || column_at(study, c)->joint == '/' ||
        label_says(study, c, WORD_EPOCH) || moves->rises <= moves->falls)
        return 0;
    bool named = label_says(study, c, WORD_STEP) ||
                 (!*column_at(study, c)->label && unit_says(study, c, WORD_STEP));
    bool line_number = c == 0 && !*column_at(study, c)->label && !has_total(study, c);
    if (!named && !has_total(study, c) &&
        (column_at(study, c)->values->len < LEAST_TO_COUNT_UNNAMED ||
         strstr(column_at(study, c)->label, ".py")))
        return 0;
    /* Several ranks, or a doubled handler, print each step more than once. */
    if (moves->rises < (named || has_total(study, c) ? 0.02 : 0.7) ||
        moves->regular < (named ? 0 : 0.6) || moves->falls > 0.4)
        return 0;
    return (line_number ? 0.5 : 1) + 4 * named + 2 * has_total(study, c) +
           2 * label_says(study, c, WORD_GLOBAL) + 2 * moves->rises + moves->regular -
           2 * label_says(study, c, WORD_SAMPLES) - 3 * label_says(study, c, WORD_PART);
}

static double as_epoch(const Study *study, guint c) {
    const Column *column = column_at(study, c);
    if (column->has_time_unit || column->joint == '/' || study->behaviours[c].falls > 0.2)
        return 0;
    if (label_says(study, c, WORD_EPOCH))
        return 2;
    guint next = c + 1 + has_total(study, c); /* as in "[3, 200]" and "[3/10][200/782]" */
    bool leads_counter = next < study->columns->len && column_at(study, next)->field &&
                         !column_at(study, next)->anchored;
    return column->whole && leads_counter && study->behaviours[c].rises < 0.5 &&
           (c > 0 || column->joint != ' ');
}

static bool is_duration(const Study *study, guint c) {
    if (label_says(study, c, WORD_NOT_DURATION) || unit_says(study, c, WORD_STEP_RATE) ||
        unit_says(study, c, WORD_SAMPLE_RATE))
        return false;
    if (column_at(study, c)->has_time_unit)
        return true;
    return label_says(study, c, WORD_DURATION) && !label_says(study, c, WORD_STEP_RATE) &&
           !label_says(study, c, WORD_SAMPLE_RATE);
}

static double as_data(const Study *study, guint c) {
    return label_says(study, c, WORD_DATA) &&
           (is_duration(study, c) || !column_at(study, c)->whole) &&
           !label_says(study, c, WORD_LEARNING);
}

static double as_timer(const Study *study, guint c) {
    if (!is_duration(study, c) || label_says(study, c, WORD_DATA) ||
        label_says(study, c, WORD_PART))
        return 0;
    const Behaviour *moves = &study->behaviours[c];
    bool cumulative = moves->rises > 0.9;
    return 4 + 2 * either_says(study, c, WORD_PER_STEP) + label_says(study, c, WORD_DURATION) +
           2.5 * cumulative * !label_says(study, c, WORD_AVERAGE) -
           label_says(study, c, WORD_AVERAGE) - 3 * (moves->rises + moves->falls == 0);
}

static double as_rate(const Study *study, guint c) {
    return unit_says(study, c, WORD_STEP_RATE) ? 2 : label_says(study, c, WORD_STEP_RATE);
}

static double as_sample_rate(const Study *study, guint c) {
    return unit_says(study, c, WORD_SAMPLE_RATE) ? 2 : label_says(study, c, WORD_SAMPLE_RATE);
}

/* Gives the field to the best column still free, and returns its index or -1. */
static int award(const Study *study, Scorer scorer, const char *field) {
    int best = -1;
    double best_score = 0;
    for (guint c = 0; c < study->columns->len; c++) {
        double score = !column_at(study, c)->field && study->behaviours[c].present > 0.5
                           ? scorer(study, c)
                           : 0;
        if (score > best_score) {
            best = (int)c;
            best_score = score;
        }
    }
    if (best >= 0)
        column_at(study, (guint)best)->field = field;
    return best;
}

/* Adds the unit that only the label states, and takes a bracketed number after it as its mean. */
static void name_duration(const Study *study, guint c, const char *field, const char *mean_field) {
    Column *column = column_at(study, c);
    const char *suffix = column->has_time_unit                     ? ""
                         : label_says(study, c, WORD_MILLISECONDS) ? "_ms"
                         : label_says(study, c, WORD_MINUTES)      ? "_min"
                                                                   : "";
    Column *next = c + 1 < study->columns->len ? column_at(study, c + 1) : NULL;
    if (next && !next->field && next->joint == '(' && !next->anchored && !next->whole &&
        mean_field &&
        (!*next->unit || next->has_time_unit || column->has_time_unit == next->has_time_unit) &&
        !strchr(next->unit, '/')) {
        g_autofree char *name = g_strconcat(mean_field, suffix, NULL);
        next->field = g_intern_string(name);
        field = strcmp(field, "time") == 0 ? "last" : field;
    }
    g_autofree char *name = g_strconcat(field, suffix, NULL);
    column->field = g_intern_string(name);
    column->whole = false;
}

static const char *timer_field(const Study *study, guint c) {
    const Behaviour *moves = &study->behaviours[c];
    bool per_step = either_says(study, c, WORD_PER_STEP);
    if (per_step &&
        (strchr(column_at(study, c)->unit, '/') || strchr(column_at(study, c)->label, '/')))
        return "window";
    bool cumulative = !per_step && label_says(study, c, WORD_ELAPSED) && moves->falls <= 0.25 &&
                      moves->rises > 0.7;
    return cumulative ? "elapsed" : "time";
}

Roles roles_assign(Lexicon lexicon, GPtrArray *columns) {
    g_autofree Behaviour *behaviours = g_new(Behaviour, columns->len + 1);
    Study study = {lexicon, columns, behaviours};
    for (guint c = 0; c < columns->len; c++)
        behaviours[c] = observe(columns->pdata[c]);
    Roles roles = {.clock = award(&study, as_clock, "clock") >= 0};
    int timer = award(&study, as_timer, "time");
    int data = award(&study, as_data, "data");
    int step = award(&study, as_step, "step");
    if (step >= 0 && label_says(&study, (guint)step, WORD_SAMPLES))
        column_at(&study, (guint)step)->field = "samples";
    if (step >= 0 && has_total(&study, (guint)step))
        column_at(&study, (guint)step + 1)->field = "total";
    roles.step = step >= 0;
    int epoch = award(&study, as_epoch, "epoch");
    roles.epoch = epoch >= 0;
    roles.counts = roles.step || (roles.epoch && behaviours[epoch].rises > 0);
    roles.timer_spans = timer >= 0 && label_says(&study, (guint)timer, WORD_ELAPSED) &&
                        !either_says(&study, (guint)timer, WORD_PER_STEP);
    if (timer >= 0)
        name_duration(&study, (guint)timer, timer_field(&study, (guint)timer), "mean");
    if (data >= 0)
        name_duration(&study, (guint)data, "data", "data_mean");
    int rate = timer < 0 ? award(&study, as_rate, "rate") : -1;
    if (rate >= 0 && either_says(&study, (guint)rate, WORD_MINUTES))
        column_at(&study, (guint)rate)->field = "rate_min";
    if (timer < 0 && rate < 0 && roles.step) {
        rate = award(&study, as_sample_rate, "sample_rate");
        roles.only_throughput = rate >= 0;
    }
    if (rate >= 0)
        column_at(&study, (guint)rate)->whole = false;
    roles.timer =
        timer >= 0 || rate >= 0 || (data >= 0 && column_at(&study, (guint)data)->has_time_unit);
    roles.timer_named = timer >= 0 ? either_says(&study, (guint)timer, WORD_PER_STEP) ||
                                         (columns->len == 1 && label_says(&study, 0, WORD_DURATION))
                                   : roles.timer && rate < 0;
    return roles;
}
