/* Reads lines that no page describes. Every stream that could mark the progress is tried, with
 * every clock and timer around it, and the reading that the log confirms best is kept. */
#pragma once

#include "parsers/infer/recipe.h"

/* Of Recipe: the best, and then the best of each stretch of the log that it leaves unread. Empty if
 * nothing times any training. `streams` are those of the census. */
GPtrArray *infer_recipes(Lexicon lexicon, const Census *census, const GPtrArray *streams);
