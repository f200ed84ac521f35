/* Work on many items at once, with the results taken in order, so that `-j` changes no output. */
#pragma once

#include "analyzer/base/app.h"

typedef struct {
    const char *activity; /* shown on a terminal while the work is long; NULL for silence */
    int threads;
    guint count;
    void *context;
    void *(*work)(void *context, guint item); /* on any thread */
    /* On the calling thread, in order; may be NULL. It owns `result`. False stops the batch. */
    bool (*take)(void *context, guint item, void *result);
    GDestroyNotify discard; /* for results that a stop leaves untaken */
} Batch;

/* Only a few results wait at a time, which bounds memory. False if `take` stopped it. */
bool parallel_run(const Batch *batch);
