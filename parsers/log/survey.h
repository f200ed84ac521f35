/* A look at a log's held records, to choose how its lines will be read. */
#pragma once

#include "parsers/lines/line_reader.h"

typedef struct {
    Lexicon lexicon;
    const Format *forced; /* the user's --pattern, or NULL */
    Census *census;
    GArray *layouts; /* of LineLayout, likeliest first; whoever takes one empties its `recipe` */
    GPtrArray
        *streams; /* of the lines that no page or bar explains; NULL if a page explains enough */
    guint timed_lines; /* in the layouts */
    bool is_weak;      /* they are uncounted, and may be any message that repeats */
    guint frames;      /* of progress bars */
    guint training_frames;
} Survey;

/* The backlog must outlive it. */
Survey *survey_new(Lexicon lexicon, const Format *forced, const Backlog *backlog);
void survey_free(Survey *survey);

/* Chooses by all that the backlog now holds. Returns whether that is safe without reading on. */
bool survey_choose(Survey *survey);
