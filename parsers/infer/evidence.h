/* What a trial is given, and what it finds. */
#pragma once

#include "parsers/infer/clues.h"
#include "parsers/infer/counters.h"
#include "parsers/timing/jury.h"
#include "parsers/timing/timekeeper.h"

/* An epoch that some line names. */
typedef struct {
    guint row;
    double epoch;
} Mention;

/* All that the trials of one log share. */
typedef struct {
    Lexicon lexicon;
    const GPtrArray *streams;
    const GArray *clues;    /* of Clue */
    const GArray *mentions; /* of Mention, in order */
} Evidence;

/* A column that the reading uses. */
typedef struct {
    const Clue *clue;
    LineRole role;
    Field field;
    double scale;
} Use;

typedef struct {
    const Stream *stream;
    Counters counters;
    GArray *uses;      /* of Use; empty if nothing times it */
    guint lines;       /* that advance the counter */
    guint epochs;      /* that those lines lie in; 0 if they show none */
    guint intervals;   /* that the best clock or timer gives */
    double belief;     /* in that one */
    Field timed_by;    /* its meaning; FIELD_SAMPLE_RATE for a mere throughput */
    bool per_step;     /* a timer's name says that it times single steps */
    bool whole_epochs; /* only those are timed, though steps are counted */
    bool confirmed, ambiguous;
    double
        epoch_total; /* the usual seconds, by a timer of whole epochs beside the finer one; or 0 */
    double epoch_length; /* in steps, if it shows that; else 0 */
} Trial;
