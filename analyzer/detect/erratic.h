/* A run in which no pattern is found may still be too uneven to be called steady. */
#pragma once

#include "analyzer/detect/budget.h"
#include "analyzer/detect/series.h"

/* Sets the summary's `doubt` if it has none and the run is so. Call it once the ledger is closed.
 */
void erratic_note(const Series *series, const Amount budget[PART_COUNT], Figures *summary);
