/* Works out a format that no page describes, from what each number on its lines is called and how
 * it behaves down the file. The result is an ordinary pattern, so it reads as fast as a page's. */
#pragma once

#include "parsers/formats/catalog.h"
#include "parsers/infer/shapes.h"

/* The likeliest training lines' format, or NULL; its title says what was inferred. Caller frees.
 * `shape` is set to those lines. */
Format *infer_format(Lexicon lexicon, const Shapes *shapes, const Shape **shape);

/* Why nothing was inferred, with the likeliest line and a pattern to start from. Caller frees. */
char *infer_explain_failure(Lexicon lexicon, const Shapes *shapes);
