/* The table of figures, and their way into JSON. */
#include "analyzer/detect/figures.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

static const double LARGEST_COUNT = 1e18; /* fits a JSON integer */

const FigureInfo FIGURE_TABLE[FIGURES_DECLARED] = {
#define FIGURE(name, kind, owner, unit, meaning)                                                   \
    [FIGURE_##name] = {#name, KIND_##kind, OF_##owner, unit, meaning, offsetof(Figures, name)},
#include "analyzer/detect/figures.def"
#undef FIGURE
};

const FigureInfo *figure_named(const char *name) {
    for (Figure figure = 0; figure < FIGURES_DECLARED; figure++) {
        if (strcmp(FIGURE_TABLE[figure].name, name) == 0)
            return &FIGURE_TABLE[figure];
    }
    return NULL;
}

Figures figures_unknown(void) {
    Figures figures = {0};
    for (Figure figure = 0; figure < FIGURES_DECLARED; figure++) {
        const FigureInfo *info = &FIGURE_TABLE[figure];
        if (info->kind == KIND_REAL || info->kind == KIND_COUNT)
            *(double *)((char *)&figures + info->offset) = NAN;
    }
    return figures;
}

/* NULL if the figure is not known. */
static json_t *value_to_json(FigureKind kind, const void *field) {
    const double *number = field;
    const char *const *text = field;
    switch (kind) {
    case KIND_REAL:
        return isfinite(*number) ? json_real(*number) : NULL;
    case KIND_COUNT:
        return fabs(*number) < LARGEST_COUNT ? json_integer(llround(*number)) : NULL;
    case KIND_FLAG:
        return *(const bool *)field ? json_true() : NULL;
    case KIND_TEXT:
        return *text ? json_string(*text) : NULL;
    }
    return NULL;
}

json_t *figures_to_json(const Figures *figures) {
    json_t *object = json_object();
    for (Figure figure = 0; figure < FIGURES_DECLARED; figure++) {
        const FigureInfo *info = &FIGURE_TABLE[figure];
        json_t *value = value_to_json(info->kind, (const char *)figures + info->offset);
        if (value)
            json_object_set_new(object, info->name, value);
    }
    return object;
}
