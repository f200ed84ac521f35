/* Sums the tasks and disks of a capture up into the tracks of its machine's storage. */
#pragma once

#include "parsers/telemetry/capture.h"

/* Starts a poll, to which the samples of tasks and disks that follow belong. Returns the storage,
 * whose last sample is that poll's. */
Entity *storage_begin_poll(Capture *capture);

/* The first poll of both tools covers no interval, or all the time since boot. */
void storage_drop_first_poll(Capture *capture);

/* Call it once, after the last poll. */
void storage_sum_up(Capture *capture);
