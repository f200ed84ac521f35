/* What the host's telemetry shows while a pattern is at work, set against the rest of the run. */
#pragma once

#include "analyzer/detect/pattern.h"
#include "parsers/model/tracks.h"

/* `span` is the log's. The entities that are not on its clock are left out. */
void evidence_from_host(Pattern *pattern, const GPtrArray *entities, Window span);
