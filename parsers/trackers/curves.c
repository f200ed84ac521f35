/* The longest curve is not always the training's: evaluations may log every batch too. */
#include "parsers/trackers/curves.h"

#include "parsers/base/limits.h"
#include "parsers/model/values.h"

static const double OF_EVALUATION = 0.01; /* factors of a curve's score */
static const double OF_NO_LEARNING = 0.3;
static const double ONE_CALL = 0.05; /* seconds within which one call's values are stamped */

bool curve_says(Lexicon lexicon, const Curve *curve, Word word) {
    return lexicon_finds(lexicon, word, span_of(curve->tag));
}

bool curve_evaluates(Lexicon lexicon, const Curve *curve) {
    return curve->kind == CURVE_SCALAR && curve_says(lexicon, curve, WORD_EVALUATION_TAG) &&
           !curve_says(lexicon, curve, WORD_TRAIN);
}

const Curve *curves_choose_training(const Board *board, Lexicon lexicon) {
    const Curve *best = NULL;
    double best_score = 0;
    for (guint c = 0; c < board->curves->len; c++) {
        const Curve *curve = board->curves->pdata[c];
        guint count = curve->points->len;
        if (curve->kind != CURVE_SCALAR || count < 2 || curve_says(lexicon, curve, WORD_STEP_TAG) ||
            curve_says(lexicon, curve, WORD_EPOCH_TAG))
            continue;
        double seconds = curve_at(curve, count - 1)->clock - curve_at(curve, 0)->clock;
        double score = count * sqrt(fmax(seconds, 0)) *
                       (curve_evaluates(lexicon, curve) ? OF_EVALUATION : 1) *
                       (curve_says(lexicon, curve, WORD_LOSS)       ? 1
                        : curve_says(lexicon, curve, WORD_LEARNING) ? sqrt(OF_NO_LEARNING)
                                                                    : OF_NO_LEARNING);
        best = score > best_score ? curve : best;
        best_score = fmax(score, best_score);
    }
    return best;
}

static bool counts(const Curve *curve) {
    for (guint i = 0; i < curve->points->len; i++) {
        if (!(curve_at(curve, i)->value >= 0 && curve_at(curve, i)->value <= LIMIT_COUNTER))
            return false;
    }
    return true;
}

const Curve *curves_find_counter(const Board *board, Lexicon lexicon, Word word) {
    const Curve *best = NULL;
    for (guint c = 0; c < board->curves->len; c++) {
        const Curve *curve = board->curves->pdata[c];
        bool declared = word == WORD_STEP_TAG && g_strcmp0(curve->tag, board->step_key) == 0 &&
                        !curve_says(lexicon, curve, WORD_EPOCH_TAG);
        if (curve->kind != CURVE_SCALAR || !(declared || curve_says(lexicon, curve, word)) ||
            curve_evaluates(lexicon, curve) || !counts(curve))
            continue;
        if (declared)
            return curve;
        best = !best || curve->points->len > best->points->len ? curve : best;
    }
    return best;
}

double curve_stride(const Curve *curve) {
    g_autoptr(GArray) strides = values_new();
    for (guint i = 1; i < curve->points->len; i++)
        values_add(strides, curve_at(curve, i)->step - curve_at(curve, i - 1)->step);
    return quantile_of(strides, 0.5);
}

double curve_beside(const Curve *curve, const Point *point, guint *next) {
    if (!curve)
        return NAN;
    while (*next + 1 < curve->points->len &&
           (curve_at(curve, *next)->attempt < point->attempt ||
            (curve_at(curve, *next + 1)->attempt == point->attempt &&
             fabs(curve_at(curve, *next + 1)->clock - point->clock) <=
                 fabs(curve_at(curve, *next)->clock - point->clock) &&
             !(curve_at(curve, *next)->clock == point->clock &&
               curve_at(curve, *next)->step == point->step))))
        ++*next;
    const Point *near = curve_at(curve, *next);
    return near->step == point->step || fabs(near->clock - point->clock) < ONE_CALL ? near->value
                                                                                    : NAN;
}
