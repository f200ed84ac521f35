/* Temporary files that a signal does not leave behind. */
#pragma once

/* Returns a descriptor, or -1 with errno. `path` lives as long as the program; the caller unlinks
 * it. Only the main thread may call this. */
int temporary_open(const char **path);
