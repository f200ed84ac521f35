#include "parsers/formats/catalog.h"

#include "parsers/model/error.h"
#include "parsers/model/limits.h"

static void cue_clear(gpointer cue) {
    regex_free(((Cue *)cue)->regex);
}

Catalog *catalog_new(void) {
    Catalog *catalog = g_new0(Catalog, 1);
    catalog->formats = g_ptr_array_new_with_free_func((GDestroyNotify)format_free);
    catalog->cues = g_array_new(FALSE, FALSE, sizeof(Cue));
    g_array_set_clear_func(catalog->cues, cue_clear);
    return catalog;
}

void catalog_free(Catalog *catalog) {
    if (!catalog)
        return;
    for (Word word = 0; word < WORD_COUNT; word++)
        regex_free(catalog->words[word]);
    g_ptr_array_unref(catalog->formats);
    g_array_unref(catalog->cues);
    g_free(catalog);
}

bool catalog_add_cue(Catalog *catalog, CueKind kind, const char *name, const char *pattern,
                     GError **error) {
    Regex *regex = regex_new(pattern, error);
    if (!regex)
        return false;
    g_auto(GStrv) parts = g_strsplit(name, "=", 2);
    Cue cue = {kind, g_intern_string(parts[0]), g_intern_string(parts[0] ? parts[1] : NULL), regex};
    /* A line gets the first mark that fits, and an error that mentions saving is still an error. */
    g_array_insert_val(catalog->cues, kind == CUE_MESSAGE ? 0 : catalog->cues->len, cue);
    return true;
}

bool catalog_set_word(Catalog *catalog, const char *name, const char *pattern, GError **error) {
    static const char *const names[WORD_COUNT] = {
        "evaluation",   "chore",      "epoch-bar", "training", "learning",     "loss",
        "epoch-number", "epoch-line", "span",      "result",   "rank",         "step",
        "global",       "samples",    "epoch",     "duration", "not-duration", "part",
        "data",         "per-step",   "average",   "elapsed",  "step-rate",    "sample-rate",
        "milliseconds", "minutes"};
    for (Word word = 0; word < WORD_COUNT; word++) {
        if (strcmp(name, names[word]) == 0) {
            regex_free(catalog->words[word]);
            catalog->words[word] = regex_new(pattern, error);
            return catalog->words[word] != NULL;
        }
    }
    g_set_error(error, PARSE_ERROR, PARSE_ERROR_PATTERN, "the vocabulary has no word '%s'", name);
    return false;
}

bool lexicon_finds(Lexicon lexicon, Word word, Span text) {
    return text.length > 0 && matcher_find(lexicon.matcher, lexicon.catalog->words[word], text);
}

int lexicon_number(Lexicon lexicon, Word word, Span text) {
    if (!lexicon_finds(lexicon, word, text))
        return -1;
    double value = number_in_cell(matcher_group(lexicon.matcher, 1), COMMA_GROUPS_THOUSANDS);
    return value <= LIMIT_COUNTER ? (int)value : -1;
}
