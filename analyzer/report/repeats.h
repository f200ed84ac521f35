/* Keeps a report of many runs from giving the same advice again and again. */
#pragma once

#include <jansson.h>

/* Drops from a run's scope the advice that is in `said`, and points to the run that has it. `said`
 * starts as an empty object, and learns the rest. */
void repeats_drop(json_t *said, json_t *run);
