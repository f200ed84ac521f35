/* Knows the folders of `stallscan record`, whose files are one run, on however many nodes. */
#pragma once

#include "analyzer/runs/found.h"

/* `leaders` maps a file to the one that leads its run. This adds the files of each recording that
 * follow another, and returns the set of them. */
GHashTable *recordings_follow(const GPtrArray *files, GHashTable *leaders);
