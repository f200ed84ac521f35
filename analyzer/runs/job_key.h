/* Which runs are the same job, and so should be equally fast. */
#pragma once

#include "analyzer/runs/run.h"

/* The run's name without serial numbers and dates, with its format and sizes. Caller frees. */
char *job_key(const Catalog *catalog, const Run *run);
