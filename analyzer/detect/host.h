/* The samples of one machine, and of the job's processes on it. */
#pragma once

#include "analyzer/detect/pattern.h"
#include "parsers/model/tracks.h"

#define SWAPPING 1e6 /* bytes a second: an idle machine pages a little */

typedef struct {
    const Entity *job, *machine; /* either may be NULL */
    bool is_aligned;             /* with the log's clock */
    Window span;                 /* of the training, if so */
} Host;

/* Of several machines, the one whose trainer waits most for a CPU: the others keep its pace. */
Host host_most_telling(const GPtrArray *entities, Window span);

/* The stretch that a sample of either entity covers. */
Window host_stretch(const Entity *entity, guint i);

bool host_is_training(const Host *host, const Entity *entity, guint i);

/* Over the training. NAN if it was not measured. */
double host_mean(const Host *host, Measure measure);

/* The time in which a thread runs or is ready to, as a share. Waits are not always known. */
static inline double demand_of(double cpu, double wait) {
    return (cpu + (isnan(wait) ? 0 : wait)) / 100;
}
