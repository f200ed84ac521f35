/* What the detectors could have seen in a log, which is what their silence rules out. */
#pragma once

#include "analyzer/detect/diagnosis.h"
#include "analyzer/detect/series.h"

/* Runs all the detectors of step times, and fills the series' patterns. */
typedef void (*Detectors)(Series *series, Diagnosis *diagnosis);

/* Sets the summary's `sees_*` figures. It detects up to six more times, in a bounded part of the
 * log. */
void sight_measure(const Series *series, Detectors detect, Figures *summary);
