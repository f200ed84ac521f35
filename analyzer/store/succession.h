/* Keeps one stored run for each job while its files grow, move, come and go. */
#pragma once

#include "analyzer/runs/run.h"
#include "analyzer/store/store.h"

/* Deletes the runs that this one continues: their first file is one of its own, or has grown into
 * one. A run is kept if it has a file that still exists and is not among the origins in `scanned`.
 */
void succession_settle(Store *store, int64_t id, const Run *run, GHashTable *scanned);

/* Deletes the runs that hold only a part of a kept one, and were stored just to be reported. */
void succession_finish(Store *store);
