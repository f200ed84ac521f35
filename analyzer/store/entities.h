/* Telemetry in the store. Nothing here names a measure, so a new one needs no change. */
#pragma once

#include "analyzer/store/store.h"
#include "parsers/model/tracks.h"

void entities_save(Store *store, int64_t run_id, const GPtrArray *entities);
void entities_load(Store *store, int64_t run_id, GPtrArray *entities);
