/* What one line says of the progress. */
#pragma once

#include "parsers/model/timeline.h"

/* A figure that the line lacks is NAN. */
typedef struct {
    double step;
    double quantum; /* of `step`: 1000 for "26K" */
    double total, epoch;
    bool hearsay;      /* the epoch was named on another line, perhaps for another reason */
    unsigned restarts; /* how often the job had shown itself starting */
} Count;
