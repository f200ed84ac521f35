/* What the columns of an nvidia-smi CSV are: by their headings, or else by their units. */
#pragma once

#include "parsers/formats/catalog.h"
#include "parsers/model/measures.h"

enum {
    SMI_MOST_COLUMNS = 256
};

/* The first values are those of Measure. */
enum {
    SMI_IGNORED = MEASURE_COUNT,
    SMI_TIME,
    SMI_INDEX,
    SMI_IDENTIFIER,
    SMI_NAME,
    SMI_DRIVER,
    SMI_MEMORY_FREE,
    SMI_REASON_FLAG,
};

typedef struct {
    int meaning;
    int reason; /* the bit that an "Active" stands for */
} SmiColumn;

typedef struct {
    char separator;
    size_t count; /* 0 until the columns are known */
    SmiColumn at[SMI_MOST_COLUMNS];
} SmiColumns;

/* Each returns false, and leaves `columns` alone, if the line is not of its kind. */
bool smi_columns_from_header(SmiColumns *columns, Lexicon lexicon, Span line);
bool smi_columns_from_units(SmiColumns *columns, Lexicon lexicon, Span line);

/* Splits a row, keeping a quoted or decimal comma inside its cell where that can be told. */
size_t smi_split(Span line, char separator, Span *cells);

/* A row of bare numbers that could be nvidia-smi's, with nothing to say which is which. */
bool smi_row_is_ambiguous(Span line);
