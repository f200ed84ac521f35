/* Brings the tracks of a run's files together, on the log's clock and each under its host. */
#pragma once

#include "analyzer/runs/discover.h"
#include "analyzer/runs/run.h"

/* Moves the entities out of the sources of `files` (of Found, the run's first file first). */
void hosts_join(Run *run, const GPtrArray *files);
