/* True step times from the frames of one progress bar, whose rate is smoothed and whose clock
 * shows only whole seconds. docs/diagnoses.md derives the formulas. Linear in the frames. */
#pragma once

#include "parsers/bars/walk.h"

/* Appends intervals whose `step` is the bar's count and whose `clock` is the bar's own.
 * `misfit` carries how badly each model has fitted the file's earlier bars. */
Basis bar_time_steps(const BarFrames *bar, double misfit[SMOOTHING_COUNT], GArray *intervals);
