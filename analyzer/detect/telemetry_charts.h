/* Telemetry thinned for drawing, on the axis of the steps where their clocks agree. */
#pragma once

#include "analyzer/runs/run.h"

/* `steps` (of Point) is the chart of the steps, or NULL; `clocks` has the log's clock at each. */
void telemetry_charts_add(GArray *charts, const Run *run, const GArray *steps,
                          const GArray *clocks);
