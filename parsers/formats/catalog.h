/* All that the parsers know, filled from pages: formats, telling lines and the words logs use. */
#pragma once

#include "parsers/formats/format.h"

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

/* The vocabulary page gives a pattern for each. */
typedef enum {
    WORD_EVALUATION,
    WORD_CHORE,
    WORD_EPOCH_BAR,
    WORD_TRAINING,
    WORD_LEARNING,
    WORD_LOSS,
    WORD_EPOCH_NUMBER,
    WORD_EPOCH_LINE,
    WORD_SPAN,
    WORD_RESULT,
    WORD_RANK,
    WORD_STEP,
    WORD_GLOBAL,
    WORD_SAMPLES,
    WORD_EPOCH,
    WORD_DURATION,
    WORD_NOT_DURATION,
    WORD_PART,
    WORD_DATA,
    WORD_PER_STEP,
    WORD_AVERAGE,
    WORD_ELAPSED,
    WORD_STEP_RATE,
    WORD_SAMPLE_RATE,
    WORD_MILLISECONDS,
    WORD_MINUTES,
    WORD_COUNT,
} Word;

typedef struct {
    GPtrArray *formats; /* of Format; on a tie the later one wins, so the user's come last */
    GArray *cues;
    Regex *words[WORD_COUNT];
} Catalog;

Catalog *catalog_new(void);
void catalog_free(Catalog *catalog);

/* `name` may be "name=value". */
bool catalog_add_cue(Catalog *catalog, CueKind kind, const char *name, const char *pattern,
                     GError **error);
bool catalog_set_word(Catalog *catalog, const char *name, const char *pattern, GError **error);

/* One thread's use of a catalog. */
typedef struct {
    const Catalog *catalog;
    Matcher *matcher;
} Lexicon;

bool lexicon_finds(Lexicon lexicon, Word word, Span text);

/* The number in the word's first group that took part, or -1. */
int lexicon_number(Lexicon lexicon, Word word, Span text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)
