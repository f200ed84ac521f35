/* All that the parsers know, filled from pages: formats, telling lines and the words logs use. */
#pragma once

#include "parsers/formats/format.h"
#include "parsers/formats/words.h"
#include "parsers/text/clock.h"

typedef enum {
    CUE_FACT,    /* states a setting, such as the worker count */
    CUE_MARK,    /* announces work, such as a checkpoint */
    CUE_MESSAGE, /* an error or warning that a rule explains */
} CueKind;

typedef struct {
    CueKind kind;
    const char *name;  /* interned */
    const char *value; /* interned; NULL if the first group gives it */
    Regex *regex;
} Cue;

typedef struct {
    GPtrArray *formats; /* of Format; on a tie the later one wins, so the user's come last */
    GArray *cues;
    GPtrArray *words[WORD_COUNT]; /* of Regex; any of them may match */
    GPtrArray *lists[LIST_COUNT]; /* of char * */
} Catalog;

Catalog *catalog_new(void);
void catalog_free(Catalog *catalog);

/* The last of that name, as a user's page replaces a built-in one; or NULL. */
const Format *catalog_format(const Catalog *catalog, const char *name);

/* `name` may be "name=value". */
bool catalog_add_cue(Catalog *catalog, CueKind kind, const char *name, const char *pattern,
                     GError **error);

/* Both add to what earlier pages gave under that name. `items` are separated by blanks. */
bool catalog_add_word(Catalog *catalog, const char *name, const char *pattern, GError **error);
bool catalog_add_list(Catalog *catalog, const char *name, const char *items, GError **error);

/* The word's place in the list, whatever its case; -1 if it is not there. */
int catalog_place(const Catalog *catalog, List list, Span word);

static inline bool catalog_lists(const Catalog *catalog, List list, Span word) {
    return catalog_place(catalog, list, word) >= 0;
}

/* One thread's use of a catalog. */
typedef struct {
    const Catalog *catalog;
    Matcher *matcher;
} Lexicon;

bool lexicon_finds(Lexicon lexicon, Word word, Span text);

/* The number in the word's first group, or -1. */
int lexicon_number(Lexicon lexicon, Word word, Span text);

/* The first timestamp in `line` that no label shows to be a length of time. */
bool lexicon_stamp(Lexicon lexicon, Span line, Stamp *stamp);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)
