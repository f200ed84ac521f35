/* Intervals in the store, packed as JSON that plain SQLite can unpack. Seven digits are kept. */
#pragma once

#include "analyzer/store/store.h"
#include "parsers/model/timeline.h"

/* `phase` is "train" or "eval". */
void chunks_save(Store *store, int64_t run_id, const char *phase, const GArray *intervals);
void chunks_load(Store *store, int64_t run_id, const char *phase, GArray *intervals);
