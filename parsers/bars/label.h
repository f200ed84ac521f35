/* What the words on a progress bar say about it. */
#pragma once

#include "parsers/bars/bar.h"
#include "parsers/formats/catalog.h"

enum {
    LABEL_BYTES = 160
};

/* The head of a description or a postfix, kept after its record is gone. */
typedef struct {
    char text[LABEL_BYTES];
    size_t length;
} Label;

static inline Span label_span(const Label *label) {
    return (Span){label->text, label->length};
}

static inline void label_set(Label *label, Span text) {
    label->length = MIN(text.length, sizeof label->text);
    memcpy(label->text, text.start, label->length);
}

static inline bool label_is(const Label *label, Span text) {
    return label->length == MIN(text.length, sizeof label->text) &&
           memcmp(label->text, text.start, label->length) == 0;
}

/* `before` is the description and `after` the postfix. */
BarPurpose label_purpose(Lexicon lexicon, const Format *format, Span before, Span after);

/* What a bar counts, from the unit of the rate among its `figures`. */
Unit label_unit(Lexicon lexicon, Span figures);

/* NO_EPOCH if neither names one. */
int label_epoch(Lexicon lexicon, Span before, Span after);
