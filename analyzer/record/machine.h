/* Samples the machine: the CPUs that the job may use, memory, pressure, disks and network. */
#pragma once

#include "analyzer/record/journal.h"

#include <sys/types.h>

typedef struct Machine Machine;

/* Notes the job's caps, and what cannot be measured here. */
Machine *machine_new(pid_t job, Journal *journal);
void machine_free(Machine *machine);

/* Of the `seconds` since the last call; the first gives no rates. */
Sample machine_sample(Machine *machine, double seconds);
