/* How much slower or faster one run is than another, and how sure that is. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* The comparison's `pace`, from two runs' trees. Caller frees. */
json_t *pace_change(const json_t *before, const json_t *after);

/* Whether the time that findings took accounts for most of the change. */
bool pace_change_is_lost_time(const json_t *pace, const json_t *before, const json_t *after);
