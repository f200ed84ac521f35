/* For the tools whose tables name their columns in a heading. */
#pragma once

#include "parsers/model/measures.h"
#include "parsers/text/number.h"

#include <math.h>

enum {
    NO_PLACE = -1
};

typedef struct {
    const char *heading;
    Measure measure;
    double scale;
} Column;

typedef struct {
    double number;
    double bytes_each; /* by a suffix, as in "1.2g" or "900.0M"; 0 without one */
} Size;

static inline Size size_in_cell(Span cell) {
    static const char suffixes[] = "bkmgtp";
    const char *suffix =
        cell.length ? memchr(suffixes, g_ascii_tolower(span_end(cell)[-1]), sizeof suffixes - 1)
                    : NULL;
    return (Size){number_in_cell(span_head(cell, cell.length - (suffix != NULL)), COMMA_IS_DECIMAL),
                  suffix ? pow(1024, (double)(suffix - suffixes)) : 0};
}

static inline int place_of(const Span *cells, size_t count, const char *heading) {
    for (size_t c = 0; c < count; c++) {
        if (span_is(cells[c], heading))
            return (int)c;
    }
    return NO_PLACE;
}
