/* Waits that come so often, or stand out so little, that no threshold picks them one by one. */
#pragma once

#include "analyzer/detect/series.h"

typedef struct {
    int period;     /* in steps; 0 if there is no cycle */
    double wait;    /* the usual one, in seconds */
    uint8_t *waits; /* those due in each interval */
    float *floor;   /* each interval's pace without them */
} Cycle;

/* From the times as logged: the series' spikes and pace play no part. */
Cycle cycle_find(const Series *series);
void cycle_clear(Cycle *cycle);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cycle, cycle_clear)
