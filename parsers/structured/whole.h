/* For a reader that needs all of a file's text at once. These serve as its start, feed and free. */
#pragma once

#include "parsers/io/reader.h"

typedef struct {
    const Intake *intake;
    GString *text;
} Whole;

void *whole_start(const Intake *intake);
bool whole_feed(void *state, Span text, GError **error);
void whole_free(void *state);

static inline Span whole_text(const Whole *whole) {
    return (Span){whole->text->str, whole->text->len};
}
