/* Puts the telemetry to use: as evidence under the log's patterns, and then for faults that only
 * it shows. One fault is one finding, so what a pattern already explains is not raised again. */
#pragma once

#include "analyzer/detect/pattern.h"
#include "analyzer/runs/run.h"

/* The patterns' shares must be set. */
void detect_hardware(const Run *run, GPtrArray *patterns, double work_share, Figures *summary);
