/* Sorts the lines into kinds, and now and then asks which page or inferred format fits most. */
#include "parsers/log/survey.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/infer/infer.h"

enum {
    FIRST_LOOK = 256,
    SURE_OF_PAGE = 100,       /* lines */
    SURE_OF_INFERENCE = 2000, /* more, in case it found chatter and the real lines come later */
    SURE_OF_BARS = 30000,     /* a long preprocessing bar may come before any training line */
    SURE_OF_TRAINING_BARS = 200,
    LEAST_PAGE_LINES = 3, /* fewer yield to an inferred format */
};

/* How many of the lines a format fits. */
typedef struct {
    const Format *format;
    const Shape *shape; /* the commonest that it fits */
    unsigned training, evaluation;
} Fit;

static Fit measure_fit(Lexicon lexicon, const Format *format, const GPtrArray *shapes) {
    Fit fit = {.format = format};
    bool shape_evaluates = true;
    for (guint i = 0; i < shapes->len; i++) {
        const Shape *shape = shapes->pdata[i];
        Span line = shape_example(shape);
        Reading reading;
        Match match;
        if (!format_match(format, lexicon.matcher, line, &reading, &match))
            continue;
        bool evaluates =
            lexicon_finds(lexicon, WORD_EVALUATION, span_between(line.start, match.counter_end));
        *(evaluates ? &fit.evaluation : &fit.training) += shape->count;
        if (!fit.shape || (shape_evaluates && !evaluates) ||
            (shape_evaluates == evaluates && shape->count > fit.shape->count)) {
            fit.shape = shape;
            shape_evaluates = evaluates;
        }
    }
    return fit;
}

/* Takes the bars' shapes out of `shapes`. Returns how many frames they had, weighted by how surely
 * they show training. */
static unsigned remove_bars(Lexicon lexicon, GPtrArray *shapes) {
    const GPtrArray *formats = lexicon.catalog->formats;
    unsigned frames = 0;
    for (guint i = shapes->len; i-- > 0;) {
        const Shape *shape = shapes->pdata[i];
        Span line = shape_example(shape);
        Reading reading;
        Match match;
        for (guint f = 0; f < formats->len; f++) {
            const Format *format = formats->pdata[f];
            if (format->kind == FORMAT_BAR &&
                format_match(format, lexicon.matcher, line, &reading, &match)) {
                bool trains = !lexicon_finds(lexicon, WORD_EVALUATION, line) &&
                              !lexicon_finds(lexicon, WORD_CHORE, line) &&
                              (lexicon_finds(lexicon, WORD_LEARNING, line) ||
                               lexicon_number(lexicon, WORD_EPOCH_NUMBER, line) >= 0);
                frames += shape->count * (trains ? SURE_OF_BARS / SURE_OF_TRAINING_BARS : 1);
                g_ptr_array_remove_index(shapes, i);
                break;
            }
        }
    }
    return frames;
}

static Fit best_page(Lexicon lexicon, const GPtrArray *shapes) {
    const GPtrArray *formats = lexicon.catalog->formats;
    Fit best = {0};
    for (guint f = 0; f < formats->len; f++) {
        const Format *format = formats->pdata[f];
        Fit fit = format->kind == FORMAT_LINES ? measure_fit(lexicon, format, shapes) : (Fit){0};
        if (fit.shape && (fit.training > best.training ||
                          (fit.training == best.training && fit.evaluation >= best.evaluation)))
            best = fit;
    }
    return best;
}

/* Ranks recur; line numbers, which can look the same, do not. */
static bool has_several_ranks(Lexicon lexicon, const Shape *shape) {
    g_autoptr(GHashTable) ranks = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, NULL);
    for (guint i = 0; i < shape->lines->len; i++) {
        int rank = lexicon_number(lexicon, WORD_RANK, shape_line(shape, i));
        if (rank < 0)
            return false;
        g_hash_table_add(ranks, g_memdup2(&rank, sizeof rank));
    }
    return g_hash_table_size(ranks) >= 2 && g_hash_table_size(ranks) <= shape->lines->len / 2;
}

/* Returns whether the choice is safe without reading on. */
static bool choose(Survey *survey) {
    Lexicon lexicon = survey->lexicon;
    const Format *forced = survey->forced;
    Shapes lines = {.all = g_ptr_array_copy(survey->shapes->all, NULL, NULL)};
    g_ptr_array_set_free_func(lines.all, NULL);
    unsigned frames = forced ? 0 : remove_bars(lexicon, lines.all);
    Fit fit = forced ? measure_fit(lexicon, forced, lines.all) : best_page(lexicon, lines.all);
    g_clear_pointer(&survey->inferred, format_free);
    if (!forced && fit.training < LEAST_PAGE_LINES) {
        const Shape *shape = NULL;
        survey->inferred = infer_format(lexicon, &lines, &shape);
        Fit inferred =
            survey->inferred ? measure_fit(lexicon, survey->inferred, lines.all) : (Fit){0};
        if (inferred.training > fit.training || !fit.shape)
            fit = inferred;
    }
    Stamp stamp;
    survey->has_bars = frames > 0;
    survey->layout = (LineLayout){.format = forced};
    if (fit.shape) {
        survey->layout = (LineLayout){
            fit.format,
            lexicon_stamp(lexicon, shape_example(fit.shape), &stamp) || fit.format->pairs_lines,
            has_several_ranks(lexicon, fit.shape), fit.training == 0 && frames == 0};
    }
    g_ptr_array_unref(lines.all);
    return fit.training >= (fit.format == survey->inferred ? SURE_OF_INFERENCE : SURE_OF_PAGE) ||
           frames >= SURE_OF_BARS;
}

static bool is_own_report(const Shapes *shapes) {
    for (guint i = 0; i < shapes->all->len; i++) {
        Span line = shape_line(shapes->all->pdata[i], 0);
        if (span_contains(line, "Written by stallscan") ||
            span_contains(line, "\"generator\": \"stallscan"))
            return true;
    }
    return false;
}

Survey *survey_new(Lexicon lexicon, const Format *forced) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .lexicon = lexicon, .forced = forced, .shapes = shapes_new(), .next_look = FIRST_LOOK};
    return survey;
}

void survey_free(Survey *survey) {
    shapes_free(survey->shapes);
    format_free(survey->inferred);
    g_free(survey);
}

bool survey_add(Survey *survey, Span line) {
    shapes_add(survey->shapes, survey->lexicon, line);
    if (++survey->records == survey->next_look) {
        survey->sure = choose(survey);
        survey->next_look *= 8;
    }
    return survey->sure;
}

bool survey_settle(Survey *survey, GError **error) {
    if (is_own_report(survey->shapes)) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
                            "a stallscan report, not a log");
        return false;
    }
    if (!survey->sure)
        choose(survey);
    return true;
}

char *survey_explain_failure(const Survey *survey) {
    if (survey->forced)
        return g_strdup("--pattern found no step times");
    if (survey->has_bars)
        return g_strdup(
            "none of its progress bars times training; if one does, name it with --bar REGEX");
    if (survey->layout.format)
        return g_strdup("its lines do not time a step: there are too few, or they give only a "
                        "throughput, with no batch size and no timestamps");
    return infer_explain_failure(survey->lexicon, survey->shapes);
}
