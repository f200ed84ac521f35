/* Joins the training bars into one timeline. */
#pragma once

#include "parsers/bars/bar.h"

/* Moves the intervals of `first`, and of the later bars of its purpose, into the timeline, numbered
 * by step, epoch and attempt. Samples become steps if the bars or the `facts` give the batch size.
 */
void bars_number_steps(BarLog *log, const Bar *first, const GArray *facts, Timeline *timeline);
