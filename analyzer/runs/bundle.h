/* Knows the trackers' folders by their layout, and makes one Found of the files of each run. */
#pragma once

#include "analyzer/runs/found.h"

/* `files` must be sorted by path. Adds the runs, and marks the files that they take or make
 * redundant as passed over. Those must outlive the runs' reading. */
void bundle_tracker_runs(GPtrArray *files, const Catalog *catalog);
