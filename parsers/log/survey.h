/* A look at a log's first lines, to choose how all of them will be read. */
#pragma once

#include "parsers/infer/shapes.h"
#include "parsers/lines/line_reader.h"

typedef struct {
    Lexicon lexicon;
    const Format *forced; /* the user's --pattern, or NULL */
    Shapes *shapes;
    uint32_t records, next_look;
    bool sure;
    LineLayout layout; /* its format is NULL if no lines carry timing */
    Format *inferred;  /* owned; `layout` points to it if it was chosen */
    bool has_bars;
} Survey;

Survey *survey_new(Lexicon lexicon, const Format *forced);
void survey_free(Survey *survey);

/* Returns whether it has seen enough. */
bool survey_add(Survey *survey, Span line);

/* Makes the choice on what it has seen. False for a file that is surely no log. */
bool survey_settle(Survey *survey, GError **error);

/* The reason to give if the log turns out to hold no timing. Caller frees. */
char *survey_explain_failure(const Survey *survey);
