/* The figures of a whole run that need no detector. */
#pragma once

#include "analyzer/detect/series.h"
#include "analyzer/runs/run.h"

/* How the log was read, and its usual pace. Call it before the series is built, so that its copy of
 * the paces is gone by then. The run must have steps. */
void summarise_reading(const Run *run, Figures *summary);

/* How much the log measures, and whether that is too little for "steady". */
void summarise_series(const Series *series, Figures *summary);
