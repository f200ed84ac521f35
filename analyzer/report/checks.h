/* What a run's data was able to rule out, and what it could not check. */
#pragma once

#include <jansson.h>

/* Adds the lists "ruled_out" and "unchecked" to a run's tree. */
void checks_add(json_t *run);
