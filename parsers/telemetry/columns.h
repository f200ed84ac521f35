/* For the tools whose tables name their columns in a heading. */
#pragma once

#include "parsers/model/measures.h"
#include "parsers/text/span.h"

enum {
    NO_PLACE = -1
};

typedef struct {
    const char *heading;
    Measure measure;
    double scale;
} Column;

static inline int place_of(const Span *cells, size_t count, const char *heading) {
    for (size_t c = 0; c < count; c++) {
        if (span_is(cells[c], heading))
            return (int)c;
    }
    return NO_PLACE;
}
