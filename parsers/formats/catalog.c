/* Holds what the pages give, and looks words up in it. */
#include "parsers/formats/catalog.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"

static void cue_clear(gpointer cue) {
    regex_free(((Cue *)cue)->regex);
}

Catalog *catalog_new(void) {
    Catalog *catalog = g_new0(Catalog, 1);
    catalog->formats = g_ptr_array_new_with_free_func((GDestroyNotify)format_free);
    catalog->cues = g_array_new(FALSE, FALSE, sizeof(Cue));
    g_array_set_clear_func(catalog->cues, cue_clear);
    for (Word word = 0; word < WORD_COUNT; word++)
        catalog->words[word] = g_ptr_array_new_with_free_func((GDestroyNotify)regex_free);
    for (List list = 0; list < LIST_COUNT; list++)
        catalog->lists[list] = g_ptr_array_new_with_free_func(g_free);
    return catalog;
}

void catalog_free(Catalog *catalog) {
    if (!catalog)
        return;
    for (Word word = 0; word < WORD_COUNT; word++)
        g_ptr_array_unref(catalog->words[word]);
    for (List list = 0; list < LIST_COUNT; list++)
        g_ptr_array_unref(catalog->lists[list]);
    g_ptr_array_unref(catalog->formats);
    g_array_unref(catalog->cues);
    g_free(catalog);
}

const Format *catalog_format(const Catalog *catalog, const char *name) {
    for (guint f = catalog->formats->len; f-- > 0;) {
        if (g_str_equal(((const Format *)catalog->formats->pdata[f])->name, name))
            return catalog->formats->pdata[f];
    }
    return NULL;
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

#define AS_NAME(id, name) name,

static GPtrArray *entry_named(GPtrArray *const *entries, const char *const *names, const char *name,
                              GError **error) {
    for (size_t i = 0; names[i]; i++) {
        if (g_str_equal(name, names[i]))
            return entries[i];
    }
    g_set_error(error, PARSE_ERROR, PARSE_ERROR_PATTERN, "the vocabulary has no word '%s'", name);
    return NULL;
}

bool catalog_add_word(Catalog *catalog, const char *name, const char *pattern, GError **error) {
    static const char *const names[] = {WORDS(AS_NAME) NULL};
    GPtrArray *word = entry_named(catalog->words, names, name, error);
    Regex *regex = word ? regex_new(pattern, error) : NULL;
    if (regex)
        g_ptr_array_insert(word, 0, regex); /* where a group gives a number, the user's decides */
    return regex != NULL;
}

bool catalog_add_list(Catalog *catalog, const char *name, const char *items, GError **error) {
    static const char *const names[] = {LISTS(AS_NAME) NULL};
    GPtrArray *list = entry_named(catalog->lists, names, name, error);
    g_auto(GStrv) words = g_strsplit_set(items, " \t", -1);
    for (char **word = words; list && *word; word++) {
        if (**word)
            g_ptr_array_add(list, g_strdup(*word));
    }
    return list != NULL;
}

int catalog_place(const Catalog *catalog, List list, Span word) {
    for (guint i = 0; i < catalog->lists[list]->len; i++) {
        if (span_is(word, catalog->lists[list]->pdata[i]))
            return (int)i;
    }
    return -1;
}

bool lexicon_finds(Lexicon lexicon, Word word, Span text) {
    const GPtrArray *patterns = lexicon.catalog->words[word];
    for (guint i = 0; text.length > 0 && i < patterns->len; i++) {
        if (matcher_find(lexicon.matcher, patterns->pdata[i], text))
            return true;
    }
    return false;
}

int lexicon_number(Lexicon lexicon, Word word, Span text) {
    if (!lexicon_finds(lexicon, word, text))
        return -1;
    double value = number_in_cell(matcher_group(lexicon.matcher, 1), COMMA_GROUPS_THOUSANDS);
    return value <= LIMIT_COUNTER ? (int)value : -1;
}

bool lexicon_stamp(Lexicon lexicon, Span line, Stamp *stamp) {
    const ptrdiff_t longest_label = 40;
    for (Span rest = line; stamp_find(rest, stamp);
         rest = span_between(span_end(stamp->text), span_end(line))) {
        const char *end = stamp->text.start;
        Span label = span_between(end - MIN(end - line.start, longest_label), end);
        /* Python prints a length as "0:04:21"; a time of day is padded, or says AM or PM. */
        bool is_unpadded = stamp->text.start[1] == ':' && is_digit(span_end(stamp->text)[-1]);
        if (stamp->month || !(is_unpadded || lexicon_finds(lexicon, WORD_LENGTH_LABEL, label)))
            return true;
    }
    return false;
}
