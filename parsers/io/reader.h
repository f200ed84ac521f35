/* What a reader is, what it is given, and what it may yield. source.c has the table of them. */
#pragma once

#include "parsers/formats/catalog.h"
#include "parsers/io/backlog.h"
#include "parsers/io/transcript.h"
#include "parsers/model/facts.h"
#include "parsers/model/timeline.h"
#include "parsers/model/tracker.h"
#include "parsers/model/tracks.h"

typedef struct {
    const Catalog *catalog;
    const Format *pattern; /* --pattern, or NULL */
    Regex *bar;            /* --bar, or NULL */
    int steps_per_epoch;   /* 0 if not given */
} ReadOptions;

/* All that one file holds: steps, tracks or both, and facts. */
typedef struct {
    Timeline *timeline;  /* NULL without steps */
    GPtrArray *entities; /* of Entity; may be empty */
    GArray *facts;
    Transcript *transcript;
    char *format;  /* a page's name, "inferred", or a tool's; several are joined by '+' */
    char *assumed; /* what was inferred or guessed, or NULL */
    char *name;    /* that a tracker gave the run, or NULL */
    Tracker tracker;
    uint32_t records, records_used;
} Source;

Source *source_new(void);
void source_free(Source *source);

/* Adds to `format` and, unless it is NULL, to `assumed`. */
void source_name_format(Source *source, const char *format, const char *assumed);

/* Adds to `assumed` alone. */
void source_note(Source *source, const char *assumed);

typedef struct Reader Reader;
typedef struct Board Board; /* where a tracker's readers gather what they find */

/* One file's reading. It outlives the readers that are started on it. */
typedef struct {
    Source *source;
    const ReadOptions *options;
    Lexicon lexicon;
    const Reader *const *readers; /* the table, ending with NULL, for a file that holds another */
    Board *board;
    const char *part;        /* the file's name within a tracker's run; else empty */
    const GArray *cell_ends; /* of gsize: where a notebook's cells end in its text; else NULL */
} Intake;

typedef enum {
    RECORD_PASSED, /* on to the next reader */
    RECORD_TAKEN,
    RECORD_FAILED,
} Uptake;

/* A reader is fed either the whole file, or those of its records that no earlier reader took. */
struct Reader {
    const char *name;
    const char *title;

    /* Of a whole file: its bytes or, if it `needs_text`, their text. The first that sniffs it reads
     * it. */
    bool needs_text;
    bool (*sniff)(Span head);
    bool (*feed)(void *state, Span bytes, GError **error);

    /* Of records. All those that know one of the first few share the file. */
    bool (*knows)(Lexicon lexicon, Span line);
    Uptake (*take)(void *state, const Record *record, GError **error);

    void *(*start)(const Intake *intake);
    bool (*finish)(void *state, GError **error); /* puts what it found into the source; or NULL */
    void (*free)(void *state);
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)
