/* What tells a starved data loader from other periodic spikes: with N workers, every N-th batch is
 * waited for. Whether that is the cause is for the rules to say. */
#pragma once

#include "analyzer/detect/cycle.h"
#include "analyzer/detect/ledger.h"

bool loader_could_have(int workers);

/* Whether the series' spikes, before any is claimed, have a loader's rhythm. */
bool loader_rhythm_shows(const Series *series);

/* A bar is not drawn for steps that come too fast, so each frame may be one round of the workers.
 * Returns that cycle, if nothing else would space the frames so. */
Cycle loader_cycle_of_frames(const Series *series);

/* A log of every k-th step shows a shorter period as a common multiple of it and k. Notes those
 * that fit, and returns how many spikes each one that was seen stands for. */
double loader_resolve_alias(const Series *series, Pattern *periodic);

/* Whether a loader could be the pattern's cause. Also sets its `plausible_workers`. */
bool loader_fits(const Series *series, Pattern *periodic);

/* An interval of many steps holds its waits without standing out, and would pass for a slower pace.
 * Claims them, and takes them out of `pace`. */
void loader_claim_blurred_waits(Series *series, Ledger *ledger, const Pattern *loader);
