/* What the telemetry shows while a pattern is at work, set against the rest of the run. */
#pragma once

#include "analyzer/detect/gpus.h"

/* `slow` (of Window) says when, by the samples' own clock. If it is NULL the samples cannot be
 * lined up, and are divided by what they themselves show. */
void evidence_from_gpu(Figures *figures, const Gpu *gpu, const GArray *slow);

/* `span` limits the samples by clock, or is NULL. */
void evidence_from_storage(Figures *figures, const GPtrArray *entities, const Window *span,
                           const GArray *slow);

/* Of the samples, those in which writes keep a disk busy; NAN if none measures that. */
double storage_writing_share(const GPtrArray *entities);
