/* Knows one job in the records that it left with several trackers and in its console log. */
#pragma once

#include "analyzer/runs/found.h"

/* Maps each of the files (of Found) that shares its job with others to the one that times it best.
 */
GHashTable *same_job_leaders(const GPtrArray *files);
