/* Looks a bar's words up in the vocabulary, the most telling first. */
#include "parsers/bars/label.h"

static bool either_has(Lexicon lexicon, Word word, Span before, Span after) {
    return lexicon_finds(lexicon, word, before) || lexicon_finds(lexicon, word, after);
}

BarPurpose label_purpose(Lexicon lexicon, const Format *format, Span before, Span after) {
    if (lexicon_finds(lexicon, WORD_EVALUATION, before))
        return BAR_EVALUATION;
    if (format->shows_mean) /* Keras's bars have no description, and predict() shows no loss */
        return lexicon_finds(lexicon, WORD_LEARNING, after) ? BAR_TRAINING : BAR_EVALUATION;
    if (either_has(lexicon, WORD_EPOCH_BAR, before, after))
        return BAR_EPOCHS;
    if (either_has(lexicon, WORD_LEARNING, before, after))
        return BAR_TRAINING;
    if (either_has(lexicon, WORD_CHORE, before, after))
        return BAR_CHORE;
    return lexicon_finds(lexicon, WORD_TRAINING, before) ? BAR_TRAINING : BAR_UNLABELLED;
}

Unit label_unit(Lexicon lexicon, Span figures) {
    static const struct {
        Word word;
        Unit unit;
    } units[] = {{WORD_SAMPLE_BAR, UNIT_SAMPLE},
                 {WORD_TOKEN_BAR, UNIT_TOKEN},
                 {WORD_EPISODE_BAR, UNIT_EPISODE},
                 {WORD_ROUND_BAR, UNIT_ROUND}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (lexicon_finds(lexicon, units[i].word, figures))
            return units[i].unit;
    }
    return UNIT_STEP;
}

int label_epoch(Lexicon lexicon, Span before, Span after) {
    int epoch = lexicon_number(lexicon, WORD_EPOCH_NUMBER, before);
    return epoch != NO_EPOCH ? epoch : lexicon_number(lexicon, WORD_EPOCH_LINE, after);
}
