/* Reads a zip or a tar as a folder. */
#pragma once

#include "analyzer/runs/found.h"

/* Adds a Found for each file in it that may be a log. False if it is no archive. */
bool unpack_archive(GPtrArray *files, const char *path, const Catalog *catalog);
