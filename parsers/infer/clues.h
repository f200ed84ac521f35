/* What a column's label and unit suggest that it is. The jury then tests that by its behaviour. */
#pragma once

#include "parsers/infer/stream.h"

typedef struct {
    const Stream *stream;
    const Column *column;
    const Column *mean; /* the running mean in brackets after it, or NULL */
    Field claim;        /* as for a Witness; or FIELD_DATA, or a part of the step */
    double unit;        /* as for a Witness */
    double offset;      /* seconds to add, for a spreadsheet's dates */
    double weight;
    bool of_epoch;  /* its name speaks of the epoch */
    bool per_epoch; /* and says that it is of one, however many lie between its lines */
} Clue;

/* Of Clue: every column of the streams that could be a clock, a timer or a rate. */
GArray *clues_find(Lexicon lexicon, const GPtrArray *streams);

/* "tokens/s", for a clue that claims FIELD_SAMPLE_RATE. Caller frees. */
char *clue_throughput_unit(Lexicon lexicon, const Clue *clue);
