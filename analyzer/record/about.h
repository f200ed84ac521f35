/* What maintainers always ask for: the system, the job's settings, its packages and its data. */
#pragma once

#include "analyzer/record/processes.h"

/* Of the environment, only a fixed few variables. */
void about_the_system(pid_t job, Journal *journal);

/* What shows only once the job runs. Zero it first. */
typedef struct {
    bool knows_packages, knows_data;
} Discoveries;

void about_the_job(Discoveries *found, const Processes *processes, Journal *journal);
