/* The detectors of the step times, in the order in which they must run. Each appends what it finds
 * to the series' patterns and charges it with seconds that no earlier one has taken. */
#pragma once

#include "analyzer/detect/series.h"

/* Fills `pace` and `spikes`. */
void detect_spikes(Series *series);

/* The same, for a run in which most intervals hold a wait, so that only the fastest show its pace.
 */
void detect_spikes_above_floor(Series *series);

/* Whether the spikes found so far have a loader's rhythm. Claims nothing. */
bool detect_loader_rhythm(const Series *series);

/* Work that is no fault: announced evaluation. Also pauses that a checkpoint line explains. */
void detect_announced(Series *series);

/* Returns the pattern if a loader could be its cause, else NULL. */
Pattern *detect_periodic(Series *series);

/* The first batch of a starved loader goes to `loader`, which may be NULL. */
void detect_boundary(Series *series, Pattern *loader);

void detect_warm_up(Series *series);

/* Sets `ramp`, and takes it out of `pace`. */
void detect_ramp(Series *series);

/* Shifts and drift. Sets `level` and each attempt's healthy pace, then charges any ramp. */
void detect_level(Series *series);

void detect_data_wait(Series *series, Pattern *loader);
void detect_untimed(Series *series);
void detect_stalls(Series *series);
void detect_rank_straggler(Series *series);

/* Errors and warnings in the log, each tied to its step, and a hang that ends in one. */
void detect_messages(Series *series);
