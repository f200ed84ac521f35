/* Finds the columns that count a stream's progress, by how they move together. */
#pragma once

#include "parsers/infer/stream.h"

/* Any of the columns may be NULL. */
typedef struct {
    const Column *step, *total, *epoch, *epochs;
    Unit unit;
    int32_t batch;     /* of a counter of samples: the largest that divides all its values */
    double stride;     /* and its usual rise */
    bool named;        /* a label says what is counted */
    bool newest_first; /* the rows count backwards */
} Counters;

enum {
    MOST_COUNTINGS = 2
};

/* The ways in which the stream could be counted. Returns how many. */
guint counters_propose(Lexicon lexicon, const Stream *stream, Counters ways[MOST_COUNTINGS]);
