/* Reads a log's training lines in one layout, described or inferred. Sets validation lines aside,
 * and follows one rank of several. */
#pragma once

#include "parsers/infer/recipe.h"
#include "parsers/lines/remarks.h"

typedef struct {
    const Format *format;
    Recipe *recipe;        /* NULL for a page's or the user's patterns */
    bool stamped;          /* the lines carry timestamps */
    bool by_rank;          /* several ranks print them */
    bool wording_misleads; /* every line sounds like validation, say for a logger called "test" */
} LineLayout;

/* Whether a line that begins so counts a validation, or a chore such as extracting features. */
bool opens_other_work(Lexicon lexicon, Span opening);

typedef struct LineReader LineReader;

/* Takes the layout's recipe. `remarks` must outlive the reader. `steps_per_epoch` is 0 if the user
 * gave none. */
LineReader *line_reader_new(LineLayout layout, Remarks *remarks, int steps_per_epoch);
void line_reader_free(LineReader *reader);

/* False if the layout does not fit the record. */
bool line_reader_take(LineReader *reader, const Record *record);

/* Intervals held so far. */
size_t line_reader_size(const LineReader *reader);

/* What one layout's lines gave. */
typedef struct {
    Timeline *timeline; /* without marks; it has no steps if nothing timed them */
    const Format *format;
    const char *assumed; /* what was inferred, or NULL; it and the format are the reader's */
    uint32_t records;    /* that were used */
} Leg;

/* The caller frees the timeline. */
Leg line_reader_finish(LineReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineReader, line_reader_free)
