/* The numbers on one line, each known by its label or its column and never by its place, so that
 * reordered keys and optional fields change nothing. */
#pragma once

#include "parsers/formats/catalog.h"
#include "parsers/infer/heading.h"

enum {
    MOST_CELLS = 96
};

typedef struct {
    uint64_t key;
    Span label;        /* the words before it, or its heading */
    Span unit;         /* the word after it: "s", "it/s", "batches" */
    char joint;        /* the last mark before it: '/' for a total, '(' for a running mean */
    Quantity quantity; /* its value is NAN for "nan" */
} Cell;

typedef struct {
    Cell at[MOST_CELLS];
    size_t count;
    Stamp stamp; /* of kind CLOCK_NONE if there is none */
} Cells;

/* `heading` is NULL unless the line is a table's row. */
void cells_read(Lexicon lexicon, const Heading *heading, Span line, Cells *cells);
