/* Follows a job's processes, and samples each. */
#pragma once

#include "analyzer/record/journal.h"

#include <sys/types.h>

typedef struct Processes Processes;

Processes *processes_new(pid_t root);
void processes_free(Processes *processes);

/* Writes births, deaths and a row for each process, of the `seconds` since the last call. Returns
 * the whole job's use, with children that came and went meanwhile, in percent of one core. */
double processes_sample(Processes *processes, double seconds, Journal *journal);

/* Of pid_t: those that lived at the last sample. Caller frees. */
GArray *processes_list(const Processes *processes);
