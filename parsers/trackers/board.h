/* All that a tracker kept of one run, gathered from its files before any of it is judged. */
#pragma once

#include "parsers/io/reader.h"
#include "parsers/text/console.h"

typedef struct {
    double clock; /* Unix time */
    double step;  /* whatever the caller passed */
    double value;
    uint32_t attempt;
} Point;

typedef enum {
    CURVE_SCALAR,
    CURVE_MEDIA, /* images and histograms, of which only the clocks are kept */
    CURVE_GAUGE, /* a system metric */
} CurveKind;

typedef struct {
    char *tag;
    CurveKind kind;
    GArray *points; /* as they were written */
} Curve;

struct Board {
    Tracker tracker; /* TRACKER_NONE until a tracker's file is read */
    GPtrArray *curves;
    GHashTable *by_tag;
    GString *key;      /* the tag being looked up */
    size_t points;     /* in all the curves */
    uint32_t attempt;  /* that new points belong to */
    size_t rows;       /* of W&B's history, whose step may only count them; else 0 */
    char *step_key;    /* the tag that the run declares to be its steps, or NULL */
    char *name;        /* the run's, or NULL */
    GString *settings; /* "key: value" lines */
    Console *console;
    int64_t damaged_at; /* the offset of the first record that was skipped, or -1 */
};

Board *board_new(void);
void board_free(Board *board);

/* The tag is `folder`/`name`, or `name` alone. A point with an absurd clock is dropped. */
void board_add(Board *board, CurveKind kind, Span folder, Span name, Point point);

/* NULL if there is none. */
const Curve *board_find(const Board *board, CurveKind kind, const char *tag);

void board_set(Board *board, Span key, Span value);
void board_name(Board *board, Span name);
void board_note_damage(Board *board, int64_t offset);

/* False, with the error, once it holds more than any real run does. */
bool board_has_room(const Board *board, GError **error);

static inline const Point *curve_at(const Curve *curve, guint i) {
    return &g_array_index(curve->points, Point, i);
}
