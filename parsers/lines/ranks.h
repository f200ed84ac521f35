/* Where several ranks print into one file, the first is followed and each one's pace is kept. */
#pragma once

#include "parsers/formats/catalog.h"

typedef struct {
    int followed;
    GArray *paces; /* of RankPace; totals until ranks_finish */
} Ranks;

Ranks ranks_new(void);

/* Notes the reading, and returns whether the line is the followed rank's, or names none. */
bool ranks_follow(Ranks *ranks, Lexicon lexicon, Span line, const Reading *reading);

/* Appends each rank's means, without its first line, to `paces`. */
void ranks_finish(const Ranks *ranks, GArray *paces);
