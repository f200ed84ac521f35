/* Turns the command line's paths into a list of things to read. */
#pragma once

#include "analyzer/runs/found.h"

/* Of Found, sorted by path, each file once. A path that cannot be read has its `error` set, as has
 * a file in a folder whose name shows that it is no log, and one that a tracker's run has taken. */
GPtrArray *discover(char **paths, const Catalog *catalog);
