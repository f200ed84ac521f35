/* Lines two clocks up, though they may lack a date or lie a time zone apart. */
#pragma once

#include "parsers/model/timeline.h"
#include "parsers/model/tracks.h"

typedef struct {
    ClockKind kind;
    double from, to;
} ClockSpan;

typedef enum {
    FIT_UNKNOWN /* one has no clock */,
    FIT_APART,
    FIT_OVERLAPS,
    FIT_OTHER_ZONE
} ClockFit;

typedef struct {
    ClockFit fit;
    double shift; /* add it to the other clock to get the log's */
    double zone;  /* the part of it that is no whole day */
} Alignment;

/* From the first clock to the last; of kind CLOCK_NONE if there is none. */
ClockSpan entities_span(const GPtrArray *entities);
ClockSpan timeline_span(const Timeline *timeline);

Alignment align_clocks(ClockSpan log, ClockSpan other);
