/* Scores the commonest kinds of line. */
#include "parsers/infer/infer.h"

#include "parsers/infer/roles.h"
#include "parsers/text/clock.h"

enum {
    SHAPES_TRIED = 10,
    MANY_UNCOUNTED = 20,
    QUOTED_BYTES = 120
};

typedef struct {
    const Shape *shape;
    GPtrArray *columns;
    Roles roles;
    bool stamped;
    double score; /* 0 if the lines time no training */
} Candidate;

static void candidate_clear(gpointer data) {
    g_ptr_array_unref(((Candidate *)data)->columns);
}

static int commonest_first(gconstpointer left, gconstpointer right) {
    const Shape *a = *(Shape *const *)left;
    const Shape *b = *(Shape *const *)right;
    return (a->count < b->count) - (a->count > b->count);
}

static bool stamps_advance(Lexicon lexicon, const Shape *shape) {
    Stamp first;
    Stamp last;
    return lexicon_stamp(lexicon, shape_line(shape, 0), &first) &&
           lexicon_stamp(lexicon, shape_line(shape, shape->lines->len - 1), &last) &&
           (first.time_of_day != last.time_of_day || shape->count > shape->lines->len);
}

static double score(Lexicon lexicon, const Candidate *candidate, Span wording, unsigned all_lines) {
    Roles roles = candidate->roles;
    bool learns = lexicon_finds(lexicon, WORD_LEARNING, wording);
    bool trains = learns || lexicon_finds(lexicon, WORD_TRAINING, wording);
    bool timed = roles.timer || roles.clock || candidate->stamped;
    unsigned count = candidate->shape->count;
    /* Timestamps alone would make a training log of any server's log, or of a list of results. */
    bool convincing = roles.counts
                          ? trains || roles.timer_named
                          : (count >= MANY_UNCOUNTED || (count >= 3 && count * 2 >= all_lines)) &&
                                (roles.timer ? trains || roles.timer_named
                                             : lexicon_finds(lexicon, WORD_LOSS, wording));
    if (!timed || !convincing)
        return 0;
    double usable = roles.only_throughput && !candidate->stamped ? 0.001 : 1;
    return count * usable *
           (roles.step    ? 4.0
            : roles.epoch ? 2.0
                          : 1.0) *
           (learns ? 2 : 1) * (roles.timer ? 1.5 : 1);
}

/* The text that says what a line is about: up to its counter, or all of its first label. */
static Span opening_of(const Candidate *candidate) {
    Span line = shape_example(candidate->shape);
    g_autofree char *pattern = columns_pattern(candidate->columns);
    g_autoptr(Format) format = format_new("", "");
    g_autoptr(Matcher) matcher = matcher_new();
    Reading reading;
    Match match;
    if (!format_add_pattern(format, pattern, NULL) ||
        !format_match(format, matcher, line, &reading, &match))
        return line;
    return span_between(line.start, match.counter_end > match.whole.start ? match.counter_end
                                                                          : span_end(match.whole));
}

static Candidate examine(Lexicon lexicon, const Shape *shape, unsigned all_lines) {
    Candidate candidate = {
        shape, columns_from_header(shape), {0}, stamps_advance(lexicon, shape), 0};
    if (candidate.columns) {
        candidate.roles = roles_assign(lexicon, candidate.columns);
        candidate.score = score(lexicon, &candidate, span_of(shape->header), all_lines);
    }
    if (candidate.score == 0 ||
        !(candidate.roles.step || candidate.roles.epoch || candidate.roles.timer)) {
        g_clear_pointer(&candidate.columns, g_ptr_array_unref);
        candidate.columns = columns_from_labels(lexicon, shape);
        candidate.roles = roles_assign(lexicon, candidate.columns);
        candidate.score = score(lexicon, &candidate, shape_example(shape), all_lines);
    }
    if (candidate.score > 0 && candidate.columns->len > 0) {
        Span opening = opening_of(&candidate);
        if (lexicon_finds(lexicon, WORD_EVALUATION, opening))
            candidate.score /= 1000;
        if (!lexicon_finds(lexicon, WORD_LEARNING, shape_example(shape)) &&
            !lexicon_finds(lexicon, WORD_TRAINING, opening) &&
            lexicon_finds(lexicon, WORD_CHORE, opening) && !candidate.roles.timer_named)
            candidate.score = 0;
    }
    return candidate;
}

static bool has_digit(const Shape *shape) {
    return strpbrk(shape_example(shape).start, "0123456789") != NULL;
}

static GArray *examine_commonest(Lexicon lexicon, const Shapes *shapes) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    unsigned all_lines = 0;
    for (guint i = 0; i < shapes->all->len; i++) {
        Shape *shape = shapes->all->pdata[i];
        all_lines += shape->count;
        if (shape->count >= 2 && has_digit(shape))
            g_ptr_array_add(order, shape);
    }
    g_ptr_array_sort(order, commonest_first);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    for (guint i = 0; i < order->len && candidates->len < 3 * SHAPES_TRIED; i++) {
        const Shape *shape = order->pdata[i];
        if (i < SHAPES_TRIED || lexicon_finds(lexicon, WORD_LEARNING, shape_example(shape)) ||
            lexicon_finds(lexicon, WORD_TRAINING, shape_example(shape))) {
            Candidate candidate = examine(lexicon, shape, all_lines);
            g_array_append_val(candidates, candidate);
        }
    }
    return candidates;
}

/* Lines with the counter that the best lines lack, printed as often as they are. */
static const Candidate *find_partner(const GArray *candidates, const Candidate *best) {
    for (guint i = 0;
         !best->roles.step && !best->roles.epoch && best->roles.timer && i < candidates->len; i++) {
        const Candidate *other = &g_array_index(candidates, Candidate, i);
        if (other->roles.step && !other->roles.timer &&
            abs((int)other->shape->count - (int)best->shape->count) <= 1)
            return other;
    }
    return NULL;
}

static void describe(GString *title, const Candidate *candidate) {
    for (guint c = 0; c < candidate->columns->len; c++) {
        const Column *column = candidate->columns->pdata[c];
        if (!column->field)
            continue;
        g_autofree char *label = span_to_text(span_of(column->label));
        g_strstrip(g_strdelimit(label, "\"':=[]()`", ' '));
        g_string_append_printf(title, "%s%s from ", title->len ? ", " : "", column->field);
        g_string_append_printf(title, *label ? "`%s`" : "an unlabelled number%s", label);
    }
}

/* With no field to capture, the lines are told by their wording and counted. */
static bool add_pattern(Format *format, const Candidate *candidate) {
    if (candidate->columns->len == 0)
        return false;
    if (!candidate->roles.step && !candidate->roles.epoch && !candidate->roles.timer &&
        !candidate->roles.clock) {
        ((Column *)candidate->columns->pdata[candidate->columns->len - 1])->field = "other";
    } else if (!candidate->roles.step && !candidate->roles.timer) {
        Column *last = candidate->columns->pdata[candidate->columns->len - 1];
        last->field = last->field ? last->field : "other";
    }
    g_autofree char *pattern = columns_pattern(candidate->columns);
    return format_add_pattern(format, pattern, NULL);
}

Format *infer_format(Lexicon lexicon, const Shapes *shapes, const Shape **shape) {
    g_autoptr(GArray) candidates = examine_commonest(lexicon, shapes);
    const Candidate *best = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->score > (best ? best->score : 0))
            best = candidate;
    }
    if (!best)
        return NULL;
    const Candidate *partner = find_partner(candidates, best);
    g_autoptr(GString) title = g_string_new(NULL);
    if (partner)
        describe(title, partner);
    describe(title, best);
    if (!best->roles.step && !partner)
        g_string_append_printf(title, "%sno step counter, so lines are counted",
                               title->len ? ", " : "");
    g_autoptr(Format) format = format_new("inferred", title->str);
    format->inferred = true;
    format->time_spans_lines =
        best->roles.timer_spans || lexicon_finds(lexicon, WORD_SPAN, shape_example(best->shape));
    format->pairs_lines = partner != NULL;
    *shape = best->shape;
    return add_pattern(format, best) && (!partner || add_pattern(format, partner))
               ? g_steal_pointer(&format)
               : NULL;
}

char *infer_explain_failure(Lexicon lexicon, const Shapes *shapes) {
    g_autoptr(GArray) candidates = examine_commonest(lexicon, shapes);
    const Candidate *best = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        bool counts = candidate->roles.step || candidate->roles.epoch;
        if (candidate->columns->len > 0 &&
            (!best || (counts && !best->roles.step && !best->roles.epoch)))
            best = candidate;
    }
    if (!best)
        return g_strdup("no step times, progress bar or telemetry found");
    g_autofree char *line =
        span_to_text(span_head(span_trim(shape_example(best->shape)), QUOTED_BYTES));
    g_autofree char *counters = columns_pattern(best->columns);
    g_autofree char *pattern =
        g_strconcat(counters, *counters ? ".*?" : "", "LABEL (?<time>{number})", NULL);
    g_autofree char *quoted = g_shell_quote(pattern);
    return g_strdup_printf("no step times or timestamps found. The likeliest line is \"%s\"; if "
                           "one of its numbers is a time, start from --pattern %s, with the text "
                           "before that number for LABEL",
                           line, quoted);
}
