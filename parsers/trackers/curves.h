/* How a curve behaves, and what its tag says of it. */
#pragma once

#include "parsers/trackers/board.h"

enum {
    RARER = 3 /* a curve with so many times fewer points is of epochs or evaluations */
};

bool curve_says(Lexicon lexicon, const Curve *curve, Word word);

/* By its tag. */
bool curve_evaluates(Lexicon lexicon, const Curve *curve);

/* The one that best follows the training; NULL if there is none. */
const Curve *curves_choose_training(const Board *board, Lexicon lexicon);

/* The longest scalar whose tag fits the word, and whose values are counts; or NULL. */
const Curve *curves_find_counter(const Board *board, Lexicon lexicon, Word word);

/* The median change of the step from point to point. */
double curve_stride(const Curve *curve);

/* Its value that was logged with `point`, or NAN. For a walk forwards: `next` starts at 0. */
double curve_beside(const Curve *curve, const Point *point, guint *next);
