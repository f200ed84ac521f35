/* Reads a plan's files into one run, with its telemetry on the log's clock. */
#pragma once

#include "analyzer/runs/group.h"
#include "analyzer/runs/run.h"

/* Sets the file's outline, or its error. Returns the source, or NULL. */
Source *assemble_read(Found *file, const ReadOptions *options);

/* NULL if none of the files could be read. `workers` is the user's count, or -1. */
Run *assemble_run(const Plan *plan, const ReadOptions *options, int workers);
