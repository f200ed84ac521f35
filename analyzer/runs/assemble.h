/* Joins what a plan's files hold into one run, with its telemetry on the log's clock. */
#pragma once

#include "analyzer/runs/group.h"
#include "analyzer/runs/run.h"

/* Takes the files' sources; NULL if none has one. `workers` is the user's count, or -1. */
Run *assemble_run(const Plan *plan, int workers);
