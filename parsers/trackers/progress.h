/* Which of a run's curves follows the training, and what its counter counts. */
#pragma once

#include "parsers/trackers/board.h"

/* One of that curve's points. A figure that is not known is NAN. */
typedef struct {
    double clock, step, epoch, value;
    uint32_t attempt;
} Tick;

typedef struct {
    const Curve *curve; /* NULL if none has two points in time */
    GArray *ticks;
    Unit unit;
    guint evaluations; /* by the longest curve that is named for them */
    const char *guess; /* static: what was assumed; NULL if the run itself shows it */
} Progress;

Progress progress_find(const Board *board, Lexicon lexicon, const GArray *facts);
void progress_clear(Progress *progress);

/* Whether the curve's points are the results of evaluations. */
bool progress_is_judged_by(const Progress *progress, Lexicon lexicon, const Curve *curve);

static inline Tick *progress_tick(const Progress *progress, guint i) {
    return &g_array_index(progress->ticks, Tick, i);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progress, progress_clear)
