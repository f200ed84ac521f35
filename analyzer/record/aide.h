/* Another program that samples beside the job. It ends with the recorder, however that ends. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;  /* 0 if it does not run */
    int output; /* its standard output and error, which never block; or -1 */
} Aide;

#define NO_AIDE ((Aide){0, -1})

/* NO_AIDE if it is not installed. */
Aide aide_start(const char *const *words);

/* Interrupts it, and kills it if it has not ended within the seconds. */
void aide_stop(Aide *aide, double patience);
