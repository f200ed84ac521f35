/* Which part of the step changed, by the timers that both logs have. */
#pragma once

#include <jansson.h>

/* Adds `timers` and `changed_part` to a comparison that has its `pace`. */
void step_change_add(json_t *comparison, const json_t *before, const json_t *after);
