/* The caps that a job's control groups put on it, in version 1 or 2. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    double cores, memory; /* the tightest caps, the latter in MiB; INFINITY for none */
    char *cpu_stat;       /* the path that counts the CPU cap's throttling; NULL without a cap */
} Cgroup;

/* Caller frees `cpu_stat`. */
Cgroup cgroup_of(pid_t pid);
