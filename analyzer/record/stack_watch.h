/* Keeps py-spy sampling the job's stacks, which it writes when it is stopped. */
#pragma once

#include "analyzer/record/aide.h"
#include "analyzer/record/journal.h"

typedef struct {
    pid_t job;
    char *profile; /* where py-spy is to write; NULL if it is not */
    Aide py_spy;
    int starts;
    bool is_installed;
    double next_start;      /* seconds into the recording */
    double cpu, seen, busy; /* its CPU seconds, when they were read, and for how long it has spun */
} StackWatch;

StackWatch stack_watch_new(pid_t job, const char *profile);

/* Call it at each sample, with the seconds so far. */
void stack_watch_tend(StackWatch *watch, double so_far);

void stack_watch_stop(StackWatch *watch, Journal *journal);
