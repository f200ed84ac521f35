/* Merges the curves and the console by their clocks. */
#include "parsers/trackers/narration.h"

static const double SAME_CALL = 0.02; /* seconds: a result so soon after a step was had before it */
static const double SPARSE_LINES = 4; /* seconds apart: then a flush's delay does little harm */

/* Something to tell between the ticks. */
typedef struct {
    double clock;
    const Curve *curve; /* NULL for the console */
    guint index;
} Aside;

static int by_clock(gconstpointer left, gconstpointer right) {
    double a = ((const Aside *)left)->clock;
    double b = ((const Aside *)right)->clock;
    return (a > b) - (a < b);
}

static GArray *gather_asides(const Board *board, const Progress *progress, Lexicon lexicon) {
    GArray *asides = g_array_new(FALSE, FALSE, sizeof(Aside));
    for (guint c = 0; c < board->curves->len; c++) {
        const Curve *curve = board->curves->pdata[c];
        bool evaluates = progress_is_judged_by(progress, lexicon, curve);
        for (guint i = 0; (evaluates || curve->kind == CURVE_MEDIA) && i < curve->points->len; i++)
            g_array_append_vals(asides, &(Aside){curve_at(curve, i)->clock, curve, i}, 1);
    }
    for (guint i = 0; i < board->console->utterances->len; i++) {
        if (console_at(board->console, i)->end == '\n')
            g_array_append_vals(asides, &(Aside){console_at(board->console, i)->clock, NULL, i}, 1);
    }
    g_array_sort(asides, by_clock);
    return asides;
}

/* Of the asides of one kind in a row, only the last is told. */
static void tell_aside(GString *text, const Board *board, const Aside *aside, const Aside *next) {
    const Curve *curve = aside->curve;
    if (curve && next && next->curve && next->curve->kind == curve->kind)
        return;
    stamp_append(text, aside->clock, true);
    if (!curve) {
        Span line = console_text(board->console, console_at(board->console, aside->index));
        g_string_append_c(g_string_append_len(text, line.start, (gssize)line.length), '\n');
    } else if (curve->kind == CURVE_MEDIA) {
        g_string_append(text, "logged an image or a histogram\n");
    } else {
        g_string_append_printf(text, "evaluation score: %.4g\n",
                               curve_at(curve, aside->index)->value);
    }
}

static void tell_tick(GString *text, const Progress *progress, const Tick *tick, bool is_fine) {
    stamp_append(text, tick->clock, is_fine);
    if (progress->unit != UNIT_EPOCH && !isnan(tick->epoch))
        g_string_append_printf(text, "[epoch %.0f] ", tick->epoch);
    g_string_append_printf(text, "[%s %.0f] %s = %.4g\n",
                           progress->unit == UNIT_LINE ? "record" : unit_name(progress->unit),
                           tick->step, progress->curve->tag, tick->value);
}

GString *narrate_progress(const Board *board, const Progress *progress, Lexicon lexicon) {
    g_autoptr(GArray) asides = gather_asides(board, progress, lexicon);
    const Aside *all = (const Aside *)asides->data;
    guint count = progress->ticks->len;
    bool is_fine = false;
    for (guint i = 0; i < count; i++)
        is_fine |= fmod(progress_tick(progress, i)->clock, 1) != 0;
    GString *text = g_string_new(NULL);
    for (guint i = 0, a = 0; i <= count; i++) {
        const Tick *tick = i < count ? progress_tick(progress, i) : NULL;
        guint end = a;
        while (end < asides->len &&
               (!tick || all[end].clock <= tick->clock + (all[end].curve ? SAME_CALL : 0)))
            end++;
        for (; a < end; a++)
            tell_aside(text, board, &all[a], a + 1 < end ? &all[a + 1] : NULL);
        if (tick && i > 0 && tick->attempt != tick[-1].attempt)
            g_string_append(text, "[another event file begins]\n");
        if (tick)
            tell_tick(text, progress, tick, is_fine);
    }
    return text;
}

GString *narrate_console(const Console *console) {
    guint count = console->utterances->len;
    bool is_stamped = count > 0 && (!console->is_batched || console_at(console, count - 1)->clock -
                                                                    console_at(console, 0)->clock >
                                                                SPARSE_LINES * count);
    GString *text = g_string_new(NULL);
    console_narrate(console,
                    !is_stamped           ? STAMPS_NONE
                    : console->is_batched ? STAMPS_COARSE
                                          : STAMPS_FINE,
                    text);
    return text;
}
