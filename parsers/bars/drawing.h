/* Finds a progress bar's frame in a record, whichever page describes it. */
#pragma once

#include "parsers/bars/walk.h"
#include "parsers/formats/catalog.h"
#include "parsers/io/records.h"

/* One drawing of a bar. The spans point into the text that was searched. */
typedef struct {
    const Format *format;
    Frame frame;
    int32_t total;         /* 0 if it shows none */
    float elapsed_quantum; /* 1 if it shows no elapsed time */
    Span before, after;    /* the description and the postfix */
    Span figures;          /* all that follows the count */
    Span line;             /* the frame with all that is printed beside it */
    bool has_count;        /* else the next record holds it */
    bool rounded_count;    /* "1.23k" */
    bool final;            /* nothing was drawn over it */
    bool cut;              /* the file ends inside one of its numbers */
} Drawing;

/* Reads the first frame in `*text`, a part of `record`, and moves `*text` past it.
 * `likely`, which may be NULL, is tried first. */
bool drawing_find(Lexicon lexicon, const Format *likely, const Record *record, Span *text,
                  Drawing *drawing);
