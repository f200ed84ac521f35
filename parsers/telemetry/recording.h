/* The names in a folder of `stallscan record`, for its writer and its reader. docs/recording.md has
 * the format. */
#pragma once

#define RECORDING_SAMPLES "samples.txt"
#define RECORDING_OUTPUT "output.log"
#define RECORDING_STACKS "stacks.txt"
#define RECORDING_NODE "node-" /* opens the name of each node's folder */

/* The facts that only a recording states. */
#define RECORDING_FACTS                                                                            \
    "kernel", "machine_cores", "ram", "cpu_cap", "memory_cap", "data_file_system", "packages",     \
        "variables", "not_recorded"

#define RECORDING_OPENING "stallscan recording, version "
#define RECORDING_VERSION "1"

/* In the output. It is worded as a restart, so that the pause is not charged. */
#define RECORDING_RESUMED "[stallscan: resumed from a suspension]"
