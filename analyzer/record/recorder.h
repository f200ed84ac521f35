/* Runs or watches a job, and records it. Recording only writes; all judgement is offline. */
#pragma once

#include "analyzer/record/place.h"

#include <sys/types.h>

typedef struct {
    double every;    /* seconds between samples */
    double duration; /* for which to watch; 0 for as long as the job runs */
    bool stacks;
} Schedule;

/* Returns the job's wait status. The signals that it passes on stay blocked. */
int record_command(char **command, Schedule schedule, Place *place);

/* Until the job ends, the time is up, or a signal asks to stop. */
void record_process(pid_t job, Schedule schedule, Place *place);

/* Becomes the job, unrecorded. */
G_GNUC_NORETURN void record_nothing(char **command);

/* Ends this process as the job ended: with its exit status, or by its signal. */
G_GNUC_NORETURN void end_like(int wait_status);
