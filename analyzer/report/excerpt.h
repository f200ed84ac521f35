/* Fits text from logs, quoted lines and paths, to the width of a report. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* The body of a fenced block, from a list of objects with a "line" and a "text". */
json_t *excerpt_of_lines(const json_t *lines, bool wraps);

/* The end of a path, in at most `most` characters. With `by_folder`, its folder's end. */
json_t *excerpt_of_path(const char *whole, bool by_folder, glong most);
