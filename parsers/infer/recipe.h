/* How to read the lines of an inferred format: which wordings to take, and which of their numbers
 * are which fields. It needs nothing of the survey that made it. */
#pragma once

#include "parsers/infer/trial.h"

typedef struct {
    Format *format; /* has no patterns; its title says what was inferred */
    GHashTable *by_wording;
    GPtrArray *parts;
    bool confirmed, ambiguous;
    bool evaluates;                   /* its lines tell of validation, for want of any others */
    double epoch_length;              /* in steps, as other lines show it; or 0 */
    double epoch_total;               /* as in Trial */
    int likely_batch;                 /* where a counter of samples has a timer of steps; or 0 */
    guint first_row, last_row, lines; /* of the stream that counts, in the backlog */
} Recipe;

Recipe *recipe_new(Lexicon lexicon, const Trial *trial);
void recipe_free(Recipe *recipe);

/* False if the line is none of the recipe's. `stamp` is set if it is to be the reading's clock, and
 * else is of kind CLOCK_NONE. */
bool recipe_read(const Recipe *recipe, Lexicon lexicon, Span line, Reading *reading, Stamp *stamp,
                 LineRole *role);
