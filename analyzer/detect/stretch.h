/* A stretch of one attempt at one pace. An attempt's stretches cover it, in order, and each border
 * between two is a change point. */
#pragma once

#include <stdint.h>

typedef enum {
    STRETCH_WARM_UP,
    STRETCH_HEALTHY,
    STRETCH_SLOW,    /* charged to a shift */
    STRETCH_DRIFTING /* in an attempt that a slope explains better than its stretches do */
} StretchKind;

typedef struct {
    int attempt; /* counted from 1 */
    StretchKind kind;
    int64_t first_step, last_step;
    double pace; /* the mean seconds per step, without spikes or a ramp */
} Stretch;

static inline const char *stretch_kind_name(StretchKind kind) {
    static const char *const names[] = {"warm-up", "healthy", "slow", "drifting"};
    return names[kind];
}
