/* "Did my change help?": two runs' trees set side by side. */
#pragma once

#include <jansson.h>

/* Caller frees. */
json_t *comparison_make(const json_t *before, const json_t *after);
