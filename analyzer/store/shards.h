/* Joins stores that were written apart. */
#pragma once

#include "analyzer/store/store.h"

/* Copies the runs that `store` lacks from the store at `path`, all or none. */
bool shard_merge(Store *store, const char *path, GError **error);
