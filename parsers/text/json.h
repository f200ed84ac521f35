/* JSON as Python writes it. */
#pragma once

#include "parsers/text/span.h"

#include <jansson.h>

/* Bare NaN and Infinity become zeros, and every number is a real. NULL if it is no JSON; `problem`
 * may be NULL. */
json_t *json_from_python(Span text, json_error_t *problem);
