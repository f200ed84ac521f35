/* Each GPU's samples while the job ran: without the idle time before and after it. */
#pragma once

#include "analyzer/detect/pattern.h"
#include "parsers/model/tracks.h"

typedef struct {
    const Entity *card;
    GArray *in_job;    /* of guint: which of its samples; the functions below count only these */
    double util;       /* mean */
    double full_clock; /* what its clock reaches while busy */
    double throttled;  /* the share of its busy samples that show a fault */
} Gpu;

/* Of Gpu: those that the job used. `span` limits the samples by clock, or is NULL. */
GArray *gpus_in_use(const GPtrArray *entities, const Window *span);

/* The most throttled, or else the busiest. NULL if there is none. */
const Gpu *gpus_most_telling(const GArray *gpus);

static inline guint gpu_length(const Gpu *gpu) {
    return gpu->in_job->len;
}

static inline float gpu_value(const Gpu *gpu, Measure measure, guint i) {
    return entity_value(gpu->card, measure, g_array_index(gpu->in_job, guint, i));
}

static inline double gpu_time(const Gpu *gpu, guint i) {
    return entity_clock(gpu->card, g_array_index(gpu->in_job, guint, i));
}

/* The driver's REASON bits; none where it gave no mask. */
static inline int gpu_reasons(const Gpu *gpu, guint i) {
    return (int)fmaxf(gpu_value(gpu, GPU_REASONS, i), 0);
}

bool gpu_is_busy(const Gpu *gpu, guint i);
bool gpu_is_idle(const Gpu *gpu, guint i);

/* Busy, with a fault bit set or a clock that no power cap or boost explains. */
bool gpu_is_throttled(const Gpu *gpu, guint i);

/* A quantile of one measure, over all of the GPU's samples or only the busy ones. */
double gpu_quantile(const Gpu *gpu, Measure measure, bool busy_only, double share);
