/* The fields of a comparison that only its template needs. */
#pragma once

#include <jansson.h>

/* The runs must have their `main` finding, or null there. */
void comparison_add_words(json_t *scope, const json_t *before, const json_t *after);
