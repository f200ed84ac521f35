/* What the host's telemetry shows while a pattern is at work, set against the rest of the run. */
#pragma once

#include "analyzer/detect/host.h"

/* Samples that are not on the log's clock serve only a pattern that is at work throughout. */
void evidence_from_host(Pattern *pattern, const Host *host);

void summarise_host(const Host *host, Figures *summary);
