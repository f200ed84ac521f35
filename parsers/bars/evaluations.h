/* Adds a log's evaluation bars to its timeline, however that was timed. */
#pragma once

#include "parsers/bars/bar.h"

/* As marks and as intervals. The timeline must have its steps. */
void bars_add_evaluations(const BarLog *log, Timeline *timeline);
