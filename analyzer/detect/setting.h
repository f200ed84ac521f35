/* What the advice must fit, whatever the patterns are. */
#pragma once

#include "analyzer/detect/diagnosis.h"

/* Sets `cpu_only`, `data_wait_share` and where an unfinished run stops. Needs all the patterns, and
 * the figures of the telemetry. */
void setting_note(const Run *run, Diagnosis *diagnosis);
