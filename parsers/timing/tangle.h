/* Two jobs that write to one file at once: finds that they do, and follows one of them. */
#pragma once

#include "parsers/timing/count.h"

typedef struct {
    double stride; /* of each job; 0 if the lines are not tangled */
    double peak;   /* the highest count, after which an epoch may turn */
    double last;   /* of the job that is followed; NAN before its first line */
    unsigned passed_over;
} Tangle;

Tangle tangle_study(const Count *counts, guint count);

/* Whether this count, the next in the log, is of the job that is followed. */
bool tangle_admits(Tangle *tangle, double step);

/* Whether that job has been silent for so long that the next count is admitted, whoever's it is. */
bool tangle_is_lost(const Tangle *tangle);
