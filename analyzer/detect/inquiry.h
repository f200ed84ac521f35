/* What the detectors of faults in the telemetry share. Each adds a pattern if it finds one. */
#pragma once

#include "analyzer/detect/evidence.h"
#include "analyzer/detect/host.h"
#include "analyzer/runs/run.h"
#include "rules/severity.h"

enum {
    LEAST_SAMPLES = 5 /* a finding on fewer is tentative */
};

#define NOTE_SHARE 0.01 /* the least that is reported */

typedef struct {
    const Run *run;
    GPtrArray *patterns;
    GArray *gpus;
    const Gpu *gpu; /* the most telling, or NULL */
    Host host;
    const Window *disk_span; /* of the log's clock; NULL if the disk samples are not on it */
    GArray *throughout;      /* no windows, which stands for the whole run */
    double lost_share;       /* to the log's patterns */
    double work_share;       /* of start-up and evaluation */
} Inquiry;

/* Adds a pattern with the evidence of `gpu`, which may be NULL, and of the disk. `slow` is as for
 * evidence_from_gpu. */
Pattern *inquiry_add(const Inquiry *inquiry, PatternKind kind, double share, const Gpu *gpu,
                     const GArray *slow);

/* Adds a pattern with the evidence of the host. */
Pattern *inquiry_add_of_host(const Inquiry *inquiry, PatternKind kind);

/* The most that the host can cost, as a share: no more than the GPU stands idle. */
double inquiry_room(const Inquiry *inquiry);

void detect_cpu_bound(const Inquiry *inquiry);
void detect_host_memory(const Inquiry *inquiry);
void detect_in_stacks(const Inquiry *inquiry, Figures *summary);
void detect_gpu_unused(const Inquiry *inquiry); /* where no card works at all */
void detect_gpu_memory(const Inquiry *inquiry);

/* Each returns its pattern, or NULL. */
Pattern *detect_gpu_idle(const Inquiry *inquiry);
Pattern *detect_gpu_straggler(const Inquiry *inquiry);
