/* Runs nvidia-smi in a loop, and copies its rows into the recording. */
#pragma once

#include "analyzer/record/aide.h"
#include "analyzer/record/journal.h"

typedef struct {
    Aide smi;
    double every;
    GString *pending;
    bool asks_less; /* the driver refused the full query */
    bool has_rows;
} GpuWatch;

GpuWatch gpu_watch_start(double every, Journal *journal);

/* Takes what nvidia-smi has written since the last call. */
void gpu_watch_collect(GpuWatch *watch, Journal *journal);

void gpu_watch_stop(GpuWatch *watch);
