/* Reads the kernel's small text files. What is missing reads as empty, and its numbers as NAN. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Into `text`, whose bytes it returns. */
G_GNUC_PRINTF(2, 3) const char *procfs_read(GString *text, const char *path_format, ...);

/* The number after `key`, as in "MemTotal:  1024 kB". */
double procfs_value(const char *text, const char *key);

/* Reads numbers from the start of the text on; those that are not there are NAN. */
void procfs_numbers(const char *text, double *numbers, size_t count);

/* The start of the next line; NULL after the last. */
const char *procfs_next_line(const char *line);
