/* Tells the GPUs apart in an nvidia-smi CSV that has no index, by their place in each poll. */
#pragma once

#include "parsers/telemetry/capture.h"

/* Deals `rows` out to the capture's GPUs. `starts` (of guint, and changed) has the first row after
 * each header; `names` (of guint) a hash of each row's GPU model. */
void smi_deal_by_position(Capture *capture, const Entity *rows, GArray *starts,
                          const GArray *names);
