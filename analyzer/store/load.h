/* Reads back what was saved. */
#pragma once

#include "analyzer/detect/charts.h"
#include "analyzer/store/store.h"

/* Everything that a diagnosis needs, so that it can be redone when the logs are gone. */
Run *load_run(Store *store, int64_t id);

/* Of Point; empty if there is no such chart. Pattern 0 is the run itself. Caller frees. */
GArray *load_chart(Store *store, int64_t id, int64_t pattern_number, const char *name);
