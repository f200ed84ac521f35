/* Each GPU's samples while the job ran: without the idle time before and after it. */
#pragma once

#include "analyzer/detect/pattern.h"
#include "parsers/model/telemetry.h"

typedef struct {
    int id;
    GArray *samples;   /* of GpuSample */
    double util;       /* mean */
    double full_clock; /* what its clock reaches while busy */
    double throttled;  /* the share of its busy samples that show a fault */
} Gpu;

/* Of Gpu: those that the job used. `span` limits the samples by clock, or is NULL. */
GArray *gpus_in_use(const Telemetry *telemetry, const Window *span);

/* The most throttled, or else the busiest. NULL if there is none. */
const Gpu *gpus_most_telling(const GArray *gpus);

bool sample_is_busy(const GpuSample *sample);
bool sample_is_idle(const GpuSample *sample);

/* Busy, with a fault bit set or a clock that no power cap or boost explains. */
bool sample_is_throttled(const Gpu *gpu, const GpuSample *sample);

/* A quantile of one measure, over all of the GPU's samples or only the busy ones. */
double gpu_quantile(const Gpu *gpu, GpuMeasure measure, bool busy_only, double share);
