/* A first look through a log, to choose how its lines will be read. It stops once it is sure. */
#pragma once

#include "parsers/lines/line_reader.h"

typedef struct {
    LineLayout layout; /* its format is NULL if no lines carry timing */
    Format *inferred;  /* owned; `layout` points to it if it was chosen */
    bool has_bars;
    uint32_t records; /* how many were looked at */
    char *failure;    /* the reason to give if the log turns out to hold no timing */
} Survey;

/* `forced` is the user's --pattern, or NULL. */
bool survey_log(Survey *survey, Records *records, Lexicon lexicon, const Format *forced,
                GError **error);
void survey_clear(Survey *survey);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)
