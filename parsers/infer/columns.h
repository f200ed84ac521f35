/* The numbers in a sample of like lines, lined up: each with its name, and a pattern to find it. */
#pragma once

#include "parsers/infer/shapes.h"

typedef struct {
    char *label;    /* the words before it, or its heading, in lower case */
    char *unit;     /* the words after it */
    char *lead;     /* a pattern for the text between the number before and this one */
    bool anchored;  /* `lead` has words, so it finds the number without the one before */
    char joint;     /* the last mark before it: '/' for a total, '(' for a running mean */
    char separator; /* between the cells of its table; 0 if it is in none */
    bool whole;     /* always an integer */
    bool scaled;    /* written as "1.2k" */
    bool has_time_unit;
    GArray *values;    /* of double, one a line; NAN where it is missing */
    const char *field; /* the group that inference names it, or NULL */
} Column;

/* Arrays of Column. Caller frees. The second is NULL unless the shape's header fits its lines. */
GPtrArray *columns_from_labels(Lexicon lexicon, const Shape *shape);
GPtrArray *columns_from_header(const Shape *shape);

/* A pattern with a named group for each column that has a field. Caller frees. */
char *columns_pattern(const GPtrArray *columns);
