/* Bars are set aside, then a page gets its lines, and inference what it leaves. */
#include "parsers/log/survey.h"

#include "parsers/infer/infer.h"

enum {
    SURE_OF_LINES = 100,
    SURE_OF_WEAK_LINES = 20000,
    SURE_OF_BARS = 30000, /* a long preprocessing bar may come before any training line */
    SURE_OF_TRAINING_BARS = 200,
    LEAST_PAGE_LINES = 3, /* fewer yield to an inferred format */
    LINES_TRIED = 256,
    SHORT_LOG = 400,    /* in which a line that comes once may be all there is */
    CLOSING_LINES = 30, /* in which it may be a summary */
    LEAST_UNREAD = 16,  /* lines before or after a page's, to be worth inferring */
};

/* The lines that a format fits. */
typedef struct {
    const Format *format;
    GPtrArray *kinds;
    unsigned training, evaluation;
} Fit;

static Fit fit_new(const Format *format) {
    return (Fit){.format = format, .kinds = g_ptr_array_new()};
}

static void try_kind(const Survey *survey, Fit *fit, Kind *kind) {
    Span line = census_example(survey->census, kind);
    Reading reading;
    Match match;
    if (!format_match(fit->format, survey->lexicon.matcher, line, &reading, &match))
        return;
    bool evaluates = opens_other_work(survey->lexicon, span_between(line.start, match.counter_end));
    *(evaluates ? &fit->evaluation : &fit->training) += kind->count;
    g_ptr_array_add(fit->kinds, kind);
}

/* `grams` are of each kind's example. */
static Fit measure_fit(const Survey *survey, const Format *format, const GPtrArray *kinds,
                       const Grams *grams) {
    Fit fit = fit_new(format);
    for (guint k = 0; k < kinds->len; k++) {
        if (format_may_fit(format, &grams[k]))
            try_kind(survey, &fit, kinds->pdata[k]);
    }
    return fit;
}

static Fit best_page(const Survey *survey, const GPtrArray *kinds) {
    g_autofree Grams *grams = g_new(Grams, kinds->len + 1);
    for (guint k = 0; k < kinds->len; k++)
        grams_collect(&grams[k], census_example(survey->census, kinds->pdata[k]));
    if (survey->forced)
        return measure_fit(survey, survey->forced, kinds, grams);
    const GPtrArray *formats = survey->lexicon.catalog->formats;
    Fit best = fit_new(NULL);
    for (guint f = 0; f < formats->len; f++) {
        const Format *format = formats->pdata[f];
        if (format->kind != FORMAT_LINES)
            continue;
        Fit fit = measure_fit(survey, format, kinds, grams);
        bool better = fit.kinds->len > 0 &&
                      (fit.training > best.training ||
                       (fit.training == best.training && fit.evaluation >= best.evaluation));
        g_ptr_array_unref(better ? best.kinds : fit.kinds);
        best = better ? fit : best;
    }
    return best;
}

static bool is_a_frame(Survey *survey, const Kind *kind) {
    Lexicon lexicon = survey->lexicon;
    Span line = census_example(survey->census, kind);
    Reading reading;
    Match match;
    for (guint f = 0; !survey->forced && f < lexicon.catalog->formats->len; f++) {
        const Format *format = lexicon.catalog->formats->pdata[f];
        if (format->kind != FORMAT_BAR ||
            !format_match(format, lexicon.matcher, line, &reading, &match))
            continue;
        bool trains = !lexicon_finds(lexicon, WORD_EVALUATION, line) &&
                      !lexicon_finds(lexicon, WORD_CHORE, line) &&
                      (lexicon_finds(lexicon, WORD_LEARNING, line) ||
                       lexicon_number(lexicon, WORD_EPOCH_NUMBER, line) >= 0);
        survey->frames += kind->count;
        survey->training_frames += trains * kind->count;
        return true;
    }
    return false;
}

/* Of Kind: those that are worth a look and are no bar's. */
static GPtrArray *kinds_of_lines(Survey *survey) {
    const Census *census = survey->census;
    guint length = backlog_length(census->backlog);
    GPtrArray *kinds = g_ptr_array_new();
    survey->frames = survey->training_frames = 0;
    for (guint k = 0; k < census->kinds->len; k++) {
        Kind *kind = census->kinds->pdata[k];
        bool matters =
            kind->count > 1 || length <= SHORT_LOG || kind->last + CLOSING_LINES >= length;
        if (matters && strpbrk(census_example(census, kind).start, "0123456789") &&
            !is_a_frame(survey, kind))
            g_ptr_array_add(kinds, kind);
    }
    return kinds;
}

/* Ranks recur; line numbers, which can look the same, do not. */
static bool has_several_ranks(const Survey *survey, guint first) {
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    const Census *census = survey->census;
    uint64_t wording = wording_of(backlog_at(census->backlog, first)->text);
    guint count = MIN(((const Kind *)g_hash_table_lookup(census->by_wording, &wording))->count,
                      (guint)LINES_TRIED);
    for (guint n = 0, place = first; n < count;
         n++, place = g_array_index(census->next, guint, place)) {
        int rank =
            lexicon_number(survey->lexicon, WORD_RANK, backlog_at(census->backlog, place)->text);
        if (rank < 0)
            return false;
        g_hash_table_add(ranks, GINT_TO_POINTER(rank + 1)); /* NOLINT(performance-no-int-to-ptr) */
    }
    return g_hash_table_size(ranks) >= 2 && g_hash_table_size(ranks) <= count / 2;
}

static LineLayout layout_of(const Survey *survey, const Fit *fit) {
    LineLayout layout = {.format = fit->format,
                         .wording_misleads = fit->training == 0 && survey->frames == 0};
    const Kind *commonest = NULL;
    for (guint k = 0; k < fit->kinds->len; k++) {
        const Kind *kind = fit->kinds->pdata[k];
        Stamp stamp;
        layout.stamped |=
            lexicon_stamp(survey->lexicon, census_example(survey->census, kind), &stamp);
        commonest = !commonest || kind->count > commonest->count ? kind : commonest;
    }
    layout.by_rank = commonest && has_several_ranks(survey, commonest->first);
    return layout;
}

/* A page may know a line that has no time in it, while other lines do. */
static bool gives_a_timeline(const Survey *survey, LineLayout layout, guint from, guint to) {
    g_autoptr(GArray) facts = facts_new();
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    g_autofree Remarks *remarks = g_new(Remarks, 1);
    remarks_init(remarks, survey->lexicon, facts, marks);
    g_autoptr(LineReader) reader = line_reader_new(layout, remarks, 0);
    for (guint place = from, taken = 0; place <= to && taken < LINES_TRIED; place++)
        taken += line_reader_take(reader, backlog_at(survey->census->backlog, place));
    g_autoptr(Timeline) timeline = line_reader_finish(reader).timeline;
    return timeline->steps->len > 0 && timeline->basis != BASIS_THROUGHPUT;
}

static void add_inferred(Survey *survey, const GPtrArray *kinds) {
    survey->streams = streams_form(survey->lexicon, survey->census, kinds);
    g_autoptr(GPtrArray) recipes = infer_recipes(survey->lexicon, survey->census, survey->streams);
    for (guint r = 0; r < recipes->len; r++) {
        Recipe *recipe = g_steal_pointer(&recipes->pdata[r]);
        LineLayout layout = {.format = recipe->format,
                             .recipe = recipe,
                             .by_rank = has_several_ranks(survey, recipe->first_row)};
        g_array_append_val(survey->layouts, layout);
        survey->is_weak = survey->layouts->len == 1 && recipe->format->unit == UNIT_LINE;
        survey->timed_lines += recipe->lines;
    }
}

/* Leaves only the kinds that lie wholly before or after those rows. Returns their lines. */
static guint keep_outside(GPtrArray *kinds, guint from, guint to) {
    guint lines = 0;
    for (guint k = kinds->len; k-- > 0;) {
        const Kind *kind = kinds->pdata[k];
        if (kind->first <= to && kind->last >= from)
            g_ptr_array_remove_index(kinds, k);
        else
            lines = MAX(lines, kind->count);
    }
    return lines;
}

static bool inference_is_better(const Survey *survey, const Fit *fit, bool page_serves) {
    if (survey->layouts->len == 0)
        return false;
    const Recipe *recipe = g_array_index(survey->layouts, LineLayout, 0).recipe;
    if (!page_serves)
        return fit->training < LEAST_PAGE_LINES || !recipe->format->throughput_unit;
    return survey->timed_lines >
           fit->training +
               (recipe->evaluates || recipe->lines < LEAST_UNREAD ? fit->evaluation : 0);
}

static void choose_layouts(Survey *survey, GPtrArray *kinds, const Fit *fit) {
    guint from = G_MAXUINT;
    guint to = 0;
    for (guint k = 0; k < fit->kinds->len; k++) {
        from = MIN(from, ((const Kind *)fit->kinds->pdata[k])->first);
        to = MAX(to, ((const Kind *)fit->kinds->pdata[k])->last);
    }
    LineLayout page = layout_of(survey, fit);
    bool serves = survey->forced || (fit->format && gives_a_timeline(survey, page, from, to));
    bool leads = survey->forced || (serves && fit->training >= LEAST_PAGE_LINES);
    if (leads) {
        g_array_append_val(survey->layouts, page);
        survey->timed_lines = fit->training;
    }
    if (!leads || (!survey->forced && keep_outside(kinds, from, to) >= LEAST_UNREAD))
        add_inferred(survey, kinds);
    if (!leads && fit->format && !inference_is_better(survey, fit, serves))
        g_array_prepend_val(survey->layouts, page);
}

static void layout_clear(gpointer layout) {
    recipe_free(((LineLayout *)layout)->recipe);
}

Survey *survey_new(Lexicon lexicon, const Format *forced, const Backlog *backlog) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){.lexicon = lexicon,
                       .forced = forced,
                       .census = census_new(backlog),
                       .layouts = g_array_new(FALSE, FALSE, sizeof(LineLayout))};
    g_array_set_clear_func(survey->layouts, layout_clear);
    return survey;
}

void survey_free(Survey *survey) {
    if (survey) {
        g_clear_pointer(&survey->streams, g_ptr_array_unref);
        g_array_unref(survey->layouts);
        census_free(survey->census);
        g_free(survey);
    }
}

bool survey_choose(Survey *survey) {
    g_clear_pointer(&survey->streams, g_ptr_array_unref);
    g_array_set_size(survey->layouts, 0);
    survey->timed_lines = 0;
    survey->is_weak = false;
    census_update(survey->census);
    g_autoptr(GPtrArray) kinds = kinds_of_lines(survey);
    Fit fit = best_page(survey, kinds);
    choose_layouts(survey, kinds, &fit);
    g_ptr_array_unref(fit.kinds);
    return survey->timed_lines >= (survey->is_weak ? SURE_OF_WEAK_LINES : SURE_OF_LINES) ||
           survey->frames >= SURE_OF_BARS || survey->training_frames >= SURE_OF_TRAINING_BARS;
}
