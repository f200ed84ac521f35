/* The detectors of the step times, in the order in which they must run. Each appends what it finds
 * to the series' patterns, and claims from the ledger seconds that no earlier one has taken. */
#pragma once

#include "analyzer/detect/ledger.h"

/* Fills `pace` and `spikes`, before the ledger opens. */
void detect_spikes(Series *series);

/* Work that is no fault: announced evaluation. Also pauses that a checkpoint line explains. */
void detect_announced(Series *series, Ledger *ledger);

/* Returns the pattern if a loader could be its cause, else NULL. */
Pattern *detect_periodic(Series *series, Ledger *ledger);

/* The first batch of a starved loader goes to `loader`, which may be NULL. */
void detect_boundary(const Series *series, Ledger *ledger, const Pattern *loader);

void detect_diluted_wait(const Series *series, Ledger *ledger);

void detect_warm_up(const Series *series, Ledger *ledger);

/* Sets `ramp`, and takes it out of `pace`. Returns the pattern, or NULL. */
Pattern *detect_ramp(Series *series);

/* Shifts and drift. Sets `level` and each attempt's healthy pace, and appends each Stretch. */
void detect_level(Series *series, Ledger *ledger, GArray *stretches);

/* A ramp multiplies the level, so its cost is known only now. */
void charge_ramp(const Series *series, Ledger *ledger, Pattern *ramp);

void detect_data_wait(const Series *series, Ledger *ledger, const Pattern *loader);
void detect_untimed(const Series *series, Ledger *ledger);
void detect_hot_spot(const Series *series, Ledger *ledger);
void detect_stalls(const Series *series, Ledger *ledger);
void detect_uneven(const Series *series, Ledger *ledger);
void detect_rank_straggler(const Series *series, Ledger *ledger);
void detect_hang(const Series *series, Ledger *ledger);

/* Errors and warnings in the log, each tied to its step. */
void detect_messages(const Series *series);
