/* What is measured of a run or of a pattern, as plain values. figures.def declares each figure. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef enum {
    KIND_REAL,
    KIND_COUNT, /* rounded when it is written */
    KIND_FLAG,
    KIND_TEXT
} FigureKind;

/* Whose `figures` object holds it. */
typedef enum {
    OF_RUN = 1,
    OF_PATTERN = 2,
    OF_BOTH = OF_RUN | OF_PATTERN,
    OF_REPORT = OF_RUN | 4 /* a run's, but only in its report: a rule's query does not see it */
} FigureOwner;

typedef enum {
#define FIGURE(name, kind, owner, unit, meaning) FIGURE_##name,
#include "analyzer/detect/figures.def"
#undef FIGURE
    FIGURES_DECLARED
} Figure;

typedef struct {
    const char *name; /* its JSON key, and its field of Figures */
    FigureKind kind;
    FigureOwner owner;
    const char *unit; /* empty if it has none; a share runs from 0 to 1 */
    const char *meaning;
    size_t offset; /* in Figures */
} FigureInfo;

extern const FigureInfo FIGURE_TABLE[FIGURES_DECLARED];

/* NULL if there is none. */
const FigureInfo *figure_named(const char *name);

#define FIGURE_TYPE_REAL double
#define FIGURE_TYPE_COUNT double
#define FIGURE_TYPE_FLAG bool
#define FIGURE_TYPE_TEXT const char *

/* A figure that is not known is NAN, false or NULL. Text is static or interned. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): in the manual's order */
#define FIGURE(name, kind, owner, unit, meaning) FIGURE_TYPE_##kind name;
#include "analyzer/detect/figures.def"
#undef FIGURE
} Figures;

Figures figures_unknown(void);

/* A new object with the figures that are known. */
json_t *figures_to_json(const Figures *figures);
