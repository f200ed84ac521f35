/* What a lasting store already knows: files by their content, and runs by their files. */
#pragma once

#include "analyzer/runs/group.h"
#include "analyzer/runs/run.h"
#include "analyzer/store/store.h"

/* Whether this analysis has seen any file of the same size on the disk. */
bool known_size(Store *store, const char *analysis, const Found *file);

/* Fills the file's outline, if this analysis has seen its content. */
void known_recall(Store *store, const char *analysis, Found *file);

/* Begins a transaction if there is anything new to remember. */
void known_remember(Store *store, const char *analysis, const Found *file);

/* The stored run of just these files, or of copies of them that are also in
 * `scanned` (Found by origin), under this analysis; or 0. */
int64_t known_run(Store *store, const char *analysis, const Plan *plan, GHashTable *scanned);

/* The id that a run gets: the same for the same files, in any store. */
int64_t known_id_for(const Run *run);

/* Of int64_t: the runs that a name, path, id or the start of an id picks out. Caller frees. */
GArray *known_find(Store *store, const char *key);
