/* The names of the patterns and word lists that pages give. */
#pragma once

/* In ```words blocks. */
#define WORDS(X)                                                                                   \
    X(EVALUATION, "evaluation")                                                                    \
    X(CHORE, "chore")                                                                              \
    X(EPOCH_BAR, "epoch-bar")                                                                      \
    X(SAMPLE_BAR, "sample-bar")                                                                    \
    X(TOKEN_BAR, "token-bar")                                                                      \
    X(EPISODE_BAR, "episode-bar")                                                                  \
    X(EPISODE_NUMBER, "episode-number")                                                            \
    X(EVALUATION_TAG, "evaluation-tag")                                                            \
    X(SCORE_TAG, "score-tag")                                                                      \
    X(STEP_TAG, "step-tag")                                                                        \
    X(EPOCH_TAG, "epoch-tag")                                                                      \
    X(OF_STEP_TAG, "of-step-tag")                                                                  \
    X(CLOCK_TAG, "clock-tag")                                                                      \
    X(STEP_BAR, "step-bar")                                                                        \
    X(ROUND_BAR, "round-bar")                                                                      \
    X(TRAINING, "training")                                                                        \
    X(LEARNING, "learning")                                                                        \
    X(LOSS, "loss")                                                                                \
    X(EPOCH_NUMBER, "epoch-number")                                                                \
    X(EPOCH_LINE, "epoch-line")                                                                    \
    X(EPOCH_FRACTION, "epoch-fraction")                                                            \
    X(SPAN, "span")                                                                                \
    X(RESULT, "result")                                                                            \
    X(LENGTH_LABEL, "length-label")                                                                \
    X(EVALUATING, "evaluating")                                                                    \
    X(TRAIN, "train")                                                                              \
    X(ANY_TIME, "any-time")                                                                        \
    X(WORK_SIZE, "work-size")                                                                      \
    X(ALL_MILLISECONDS, "all-milliseconds")                                                        \
    X(RANK, "rank")                                                                                \
    X(STEP, "step")                                                                                \
    X(EPOCH, "epoch")                                                                              \
    X(SAMPLES, "samples")                                                                          \
    X(TOKENS, "tokens")                                                                            \
    X(EPISODE, "episode")                                                                          \
    X(ROUND, "round")                                                                              \
    X(GLOBAL, "global")                                                                            \
    X(MICRO, "micro")                                                                              \
    X(BYTES, "bytes")                                                                              \
    X(ASIDE, "aside")                                                                              \
    X(NO_COUNTER, "no-counter")                                                                    \
    X(CLOCK, "clock")                                                                              \
    X(DATE, "date")                                                                                \
    X(DURATION, "duration")                                                                        \
    X(PLAIN_TIME, "plain-time")                                                                    \
    X(NOT_DURATION, "not-duration")                                                                \
    X(NUMBERS_ONE, "numbers-one")                                                                  \
    X(ETA, "eta")                                                                                  \
    X(OF_ONE_BATCH, "of-one-batch")                                                                \
    X(PER_STEP, "per-step")                                                                        \
    X(OF_EPOCH, "of-epoch")                                                                        \
    X(AVERAGE, "average")                                                                          \
    X(INTERVAL, "interval")                                                                        \
    X(ELAPSED, "elapsed")                                                                          \
    X(DATA, "data")                                                                                \
    X(FORWARD, "forward")                                                                          \
    X(BACKWARD, "backward")                                                                        \
    X(OPTIMIZER, "optimizer")                                                                      \
    X(COMMUNICATION, "communication")                                                              \
    X(SAVE, "save")                                                                                \
    X(COMPUTE, "compute")                                                                          \
    X(ANY_RATE, "any-rate")                                                                        \
    X(STEP_RATE, "step-rate")                                                                      \
    X(SAMPLE_RATE, "sample-rate")                                                                  \
    X(TOKEN_RATE, "token-rate")                                                                    \
    X(IMAGE_RATE, "image-rate")                                                                    \
    X(MILLISECONDS, "milliseconds")                                                                \
    X(SECONDS, "seconds")                                                                          \
    X(MINUTES, "minutes")                                                                          \
    X(KERNEL_THREAD, "kernel-thread")                                                              \
    X(HOURS, "hours")                                                                              \
    X(DOCUMENT_OPENING, "document-opening")                                                        \
    X(DOCUMENT, "document")                                                                        \
    X(OWN_OUTPUT, "own-output")                                                                    \
    X(GPU_HEADING, "gpu-heading")                                                                  \
    X(MFU, "mfu")                                                                                  \
    X(GPU_MODEL, "gpu-model")                                                                      \
    X(PYTHON_PROCESS, "python-process")                                                            \
    X(WORKER_PROCESS, "worker-process")                                                            \
    X(SPAWNED_PROCESS, "spawned-process")                                                          \
    X(FORK_SERVER, "fork-server")                                                                  \
    X(HELPER_PROCESS, "helper-process")                                                            \
    X(TOOL_SUMMARY, "tool-summary")                                                                \
    X(TOP_IDLE, "top-idle")                                                                        \
    X(BANNER_CORES, "banner-cores")                                                                \
    X(STACK, "stack")                                                                              \
    X(FRAME, "frame")                                                                              \
    X(LIBRARY_FRAME, "library-frame")                                                              \
    X(IMPORT_FRAME, "import-frame")                                                                \
    X(WORKER_FRAME, "worker-frame")                                                                \
    X(LOGGER_FRAME, "logger-frame")                                                                \
    X(SAVER_FRAME, "saver-frame")                                                                  \
    X(LOADER_FRAME, "loader-frame")                                                                \
    X(OPTIMIZER_FRAME, "optimizer-frame")                                                          \
    X(NETWORK_FRAME, "network-frame")                                                              \
    X(MODEL_FRAME, "model-frame")                                                                  \
    X(TOP_IO_WAIT, "top-io-wait")                                                                  \
    X(NOT_TELEMETRY, "not-telemetry")

/* In ```lists blocks. */
#define LISTS(X)                                                                                   \
    X(COMMON_NAMES, "common-names")                                                                \
    X(SERIAL_WORDS, "serial-words")                                                                \
    X(TOOL_WORDS, "tool-words")                                                                    \
    X(OTHER_EXTENSIONS, "other-extensions")                                                        \
    X(OTHER_FOLDERS, "other-folders")                                                              \
    X(PHASE_FOLDERS, "phase-folders")                                                              \
    X(ARCHIVE_EXTENSIONS, "archive-extensions")                                                    \
    X(DATABASE_EXTENSIONS, "database-extensions")                                                  \
    X(DOCUMENT_STEMS, "document-stems")                                                            \
    X(ANONYMOUS_NAMES, "anonymous-names")                                                          \
    X(COUNTER_WORDS, "counter-words")                                                              \
    X(SMI_TIME, "smi-time")                                                                        \
    X(SMI_INDEX, "smi-index")                                                                      \
    X(SMI_IDENTIFIER, "smi-identifier")                                                            \
    X(SMI_NAME, "smi-name")                                                                        \
    X(SMI_DRIVER, "smi-driver")                                                                    \
    X(SMI_UTIL, "smi-util")                                                                        \
    X(SMI_MEMORY_USED, "smi-memory-used")                                                          \
    X(SMI_MEMORY_TOTAL, "smi-memory-total")                                                        \
    X(SMI_MEMORY_FREE, "smi-memory-free")                                                          \
    X(SMI_TEMPERATURE, "smi-temperature")                                                          \
    X(SMI_POWER, "smi-power")                                                                      \
    X(SMI_POWER_LIMIT, "smi-power-limit")                                                          \
    X(SMI_CLOCK, "smi-clock")                                                                      \
    X(SMI_CLOCK_MAX, "smi-clock-max")                                                              \
    X(SMI_REASONS, "smi-reasons")                                                                  \
    X(SMI_POWER_CAP, "smi-power-cap")                                                              \
    X(SMI_HARDWARE, "smi-hardware")                                                                \
    X(SMI_SOFT_THERMAL, "smi-soft-thermal")                                                        \
    X(SMI_HARD_THERMAL, "smi-hard-thermal")                                                        \
    X(SMI_POWER_BRAKE, "smi-power-brake")                                                          \
    X(SMI_UNITS, "smi-units")

#define AS_WORD(id, name) WORD_##id,
typedef enum {
    WORDS(AS_WORD) WORD_COUNT
} Word;

#define AS_LIST(id, name) LIST_##id,
typedef enum {
    LISTS(AS_LIST) LIST_COUNT
} List;
