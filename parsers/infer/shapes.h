/* Sorts a log's lines into kinds by their wording, and keeps a sample of each kind. */
#pragma once

#include "parsers/formats/catalog.h"

typedef struct {
    uint64_t key;
    unsigned count;
    GPtrArray *lines; /* of char *: the first ones seen */
    char *header;     /* the last line of bare words before the first of them, or NULL */
} Shape;

typedef struct {
    GPtrArray *all; /* of Shape, in order of appearance */
    GHashTable *by_key;
    GString *header;
} Shapes;

Shapes *shapes_new(void);
void shapes_free(Shapes *shapes);
void shapes_add(Shapes *shapes, Lexicon lexicon, Span line);

static inline Span shape_line(const Shape *shape, guint i) {
    return span_of(shape->lines->pdata[i]);
}

/* A line from the middle of the sample, as the first is often odd. */
static inline Span shape_example(const Shape *shape) {
    return shape_line(shape, shape->lines->len / 2);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shapes, shapes_free)
