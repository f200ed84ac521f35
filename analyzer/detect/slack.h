/* Losses that are each too small for a warning may add up to too much to call a run steady. */
#pragma once

#include "analyzer/detect/budget.h"
#include "analyzer/detect/series.h"

/* Sets the summary's `doubt` if it has none and they do. Call it once the ledger is closed. */
void slack_note(const Series *series, const Amount budget[PART_COUNT], Figures *summary);
