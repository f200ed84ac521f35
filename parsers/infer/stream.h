/* Lines that tell of one thing, such as the training steps or the validation, as columns. */
#pragma once

#include "parsers/infer/cells.h"
#include "parsers/infer/census.h"

#define STAMP_KEY 0 /* of the column of timestamps */

typedef struct {
    uint64_t key;
    char *label, *unit; /* in lower case, with "CamelCase" taken apart */
    char joint;
    guint durations;  /* its values that are written with a unit of time, or with colons */
    bool is_duration; /* they are no stray few */
    bool is_whole;
    guint count;    /* of its values */
    double quantum; /* the finest */
    GArray *values; /* of double, one a row; NAN where it is missing */
    GArray *quanta; /* likewise, if any value was rounded to "26K"; else NULL */
} Column;

typedef struct {
    GArray *wordings; /* of uint64_t */
    GArray *rows;     /* of guint: places in the backlog, in order */
    GPtrArray *columns;
    Heading *heading; /* NULL unless it is a table */
    Span example;
    bool evaluates; /* it says so before its first measure, and does not speak of training */
    bool learns;    /* it has a loss, or the like */
} Stream;

/* Of Stream. Kinds (`kinds` is of Kind) that differ only by a prefix, the order of their keys or an
 * optional field make one. */
GPtrArray *streams_form(Lexicon lexicon, const Census *census, const GPtrArray *kinds);

/* The median of its first values. */
double column_usual_value(const Column *column);

/* Where its numbers are named: a table's heading, or else a line. */
static inline Span stream_words(const Stream *stream) {
    return stream->heading ? span_of(stream->heading->text) : stream->example;
}

static inline guint stream_row(const Stream *stream, guint i) {
    return g_array_index(stream->rows, guint, i);
}

static inline double column_value(const Column *column, guint i) {
    return column ? g_array_index(column->values, double, i) : NAN;
}

static inline bool label_says(Lexicon lexicon, const Column *column, Word word) {
    return lexicon_finds(lexicon, word, span_of(column->label));
}

static inline bool unit_says(Lexicon lexicon, const Column *column, Word word) {
    return lexicon_finds(lexicon, word, span_of(column->unit));
}
