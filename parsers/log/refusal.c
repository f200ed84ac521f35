/* The advice goes from the most particular sign to the least. */
#include "parsers/log/refusal.h"

enum {
    QUOTED_BYTES = 120,
    LEAST_MARKUP = 3,   /* lines of headings, fences or code */
    LONGEST_QUOTE = 40, /* timed lines that a README shows as an example */
    EDGE_LINES = 8,     /* our outputs name themselves at the top or the bottom */
    LOOKED_AT = 2000,
};

#define HOW_TO_STAMP "stallscan record -- python train.py"

const char *refusal_of_document(const Survey *survey) {
    const Backlog *backlog = survey->census->backlog;
    guint length = backlog_length(backlog);
    for (guint i = 0; i < length;
         i = i == EDGE_LINES && length > 2 * EDGE_LINES + 1 ? length - EDGE_LINES : i + 1) {
        if (lexicon_finds(survey->lexicon, WORD_OWN_OUTPUT, backlog_at(backlog, i)->text))
            return "a stallscan report, not a log";
    }
    guint timed = survey->timed_lines + survey->frames;
    guint markup = 0;
    for (guint i = 0; !survey->forced && timed < LONGEST_QUOTE && i < MIN(length, (guint)LOOKED_AT);
         i++)
        markup += lexicon_finds(survey->lexicon, WORD_DOCUMENT, backlog_at(backlog, i)->text);
    bool opens_as_one = length > 0 && lexicon_finds(survey->lexicon, WORD_DOCUMENT_OPENING,
                                                    backlog_at(backlog, 0)->text);
    return opens_as_one && markup >= LEAST_MARKUP && timed * 2 < length
               ? "source code or a document, not a log; to read the lines that it quotes, save "
                 "them alone"
               : NULL;
}

/* A column of fractions that is nothing we know, so that it could be a time. */
static bool has_unknown_number(Lexicon lexicon, const Stream *stream) {
    for (guint c = 0; c < stream->columns->len; c++) {
        const Column *column = stream->columns->pdata[c];
        if (!column->is_whole && *column->label && column->key != STAMP_KEY &&
            !label_says(lexicon, column, WORD_LEARNING) &&
            !label_says(lexicon, column, WORD_NOT_DURATION) &&
            !label_says(lexicon, column, WORD_EPOCH))
            return true;
    }
    return false;
}

static char *suggest_pattern(Lexicon lexicon, const Counters *counters) {
    const Column *counter = counters->step ? counters->step : counters->epoch;
    g_autofree char *label =
        g_strstrip(g_strcanon(g_strdup(counter->label), "abcdefghijklmnopqrstuvwxyz_", ' '));
    const char *word = strrchr(label, ' ') ? strrchr(label, ' ') + 1 : label;
    if (strlen(word) > strlen("global_iteration") ||
        !lexicon_finds(lexicon, counters->step ? WORD_STEP : WORD_EPOCH, span_of(word)))
        word = "COUNTER"; /* any other word may be part of a secret */
    return g_strdup_printf("If one of its numbers is a time, give --pattern "
                           "'(?i)%s\\W*(?<%s>\\d+).*?LABEL\\W*(?<time>{number})', with the word "
                           "before that number for LABEL. If not, stamp",
                           word, counters->step ? "step" : "epoch");
}

/* For the commonest lines that count the training; NULL if there are none. */
static char *advise_on_counted_lines(const Survey *survey) {
    for (guint s = 0; survey->streams && s < survey->streams->len; s++) {
        const Stream *stream = survey->streams->pdata[s];
        Counters ways[MOST_COUNTINGS];
        Counters counters = ways[counters_propose(survey->lexicon, stream, ways) - 1];
        if (counters.unit == UNIT_LINE || !(counters.named || stream->learns))
            continue;
        if (stream->heading)
            return g_strdup(
                "a table with no clock, as Lightning's metrics.csv is: none of its columns "
                "is a time. Give the console log, or TensorBoard's or W&B's folder");
        g_autofree char *line =
            span_to_text(span_head_words(span_trim(stream->example), QUOTED_BYTES));
        bool can_match = has_unknown_number(survey->lexicon, stream);
        g_autofree char *pattern =
            can_match ? suggest_pattern(survey->lexicon, &counters) : g_strdup("Stamp");
        return g_strdup_printf(
            "no step times or timestamps found in lines such as \"%s\". %s the "
            "next run's lines, with 2>&1 to keep any progress bar, as this does: %s",
            line, pattern, HOW_TO_STAMP);
    }
    return NULL;
}

char *refusal_of_log(const Survey *survey, const GArray *facts) {
    const Fact *framework = facts_find(facts, "framework");
    if (survey->forced)
        return g_strdup("--pattern found no step times");
    if (framework && g_str_equal(framework->value, "Lightning") && survey->training_frames == 0)
        return g_strdup(
            "no step times found. Lightning's Rich bar writes only its last frame to a file: "
            "give Trainer(callbacks=[TQDMProgressBar()]), and capture with 2>&1");
    char *advice = advise_on_counted_lines(survey);
    if (advice)
        return advice;
    if (survey->frames > 0)
        return g_strdup("none of its progress bars times training, so the job may have ended "
                        "before its first step; if one does, name it with --bar REGEX");
    return g_strdup_printf("no step times, progress bar or telemetry found. Progress bars go to "
                           "standard error, so capture with 2>&1, or run: %s",
                           HOW_TO_STAMP);
}
