/* Everything that is sampled of a job, into the recording's samples file. */
#pragma once

#include "analyzer/record/journal.h"

#include <sys/types.h>

typedef struct Sampler Sampler;

/* `stacks` is the file that py-spy is to write, or NULL. The journal must outlive it. */
Sampler *sampler_start(pid_t job, double every, const char *stacks, Journal *journal);

/* Takes a sample if one is due. Returns the milliseconds until the next. */
int sampler_run(Sampler *sampler);

void sampler_stop(Sampler *sampler);
