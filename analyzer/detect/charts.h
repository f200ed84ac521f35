/* Series thinned for drawing. Each point keeps the peak of what it covers, so no spike is lost. */
#pragma once

#include "analyzer/detect/chart_points.h"
#include "analyzer/detect/series.h"
#include "analyzer/runs/run.h"

/* Of Chart. `series` is NULL for a run without steps. Gives each pattern its place on the axis. */
GArray *charts_make(const Run *run, const Series *series, const GPtrArray *patterns, double wall);
