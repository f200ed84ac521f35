/* What the kernel has counted of one process so far. `text` is a buffer to read into. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

enum {
    IO_COUNTERS = 3 /* bytes read in all, read from storage, and written in all */
};

typedef struct {
    char name[20]; /* with no blanks */
    char state;
    bool only_forked; /* it runs its parent's program */
    pid_t parent;
    double start;                     /* an id is one process only together with this */
    double seconds, reaped_seconds;   /* on a CPU */
    double ran, waited;               /* by its first thread: on a CPU, and for one */
    double all_waited;                /* by all its threads; 0 unless they were read */
    double faults, threads, resident; /* major ones; in MiB */
    double io[IO_COUNTERS];
} Counters;

/* False if the process has gone. */
bool counters_read_stat(Counters *counters, pid_t pid, GString *text);
void counters_read_rest(Counters *counters, pid_t pid, GString *text);
void counters_read_threads(Counters *counters, pid_t pid, GString *text);

/* The script or module that it runs, and none of its arguments. Caller frees. */
char *counters_program(pid_t pid, GString *text);
