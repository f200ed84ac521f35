/* The names of the patterns and word lists that pages give. */
#pragma once

/* In ```words blocks. */
#define WORDS(X)                                                                                   \
    X(EVALUATION, "evaluation")                                                                    \
    X(CHORE, "chore")                                                                              \
    X(EPOCH_BAR, "epoch-bar")                                                                      \
    X(TRAINING, "training")                                                                        \
    X(LEARNING, "learning")                                                                        \
    X(LOSS, "loss")                                                                                \
    X(EPOCH_NUMBER, "epoch-number")                                                                \
    X(EPOCH_LINE, "epoch-line")                                                                    \
    X(SPAN, "span")                                                                                \
    X(RESULT, "result")                                                                            \
    X(RANK, "rank")                                                                                \
    X(STEP, "step")                                                                                \
    X(GLOBAL, "global")                                                                            \
    X(SAMPLES, "samples")                                                                          \
    X(EPOCH, "epoch")                                                                              \
    X(DURATION, "duration")                                                                        \
    X(NOT_DURATION, "not-duration")                                                                \
    X(PART, "part")                                                                                \
    X(DATA, "data")                                                                                \
    X(PER_STEP, "per-step")                                                                        \
    X(AVERAGE, "average")                                                                          \
    X(ELAPSED, "elapsed")                                                                          \
    X(STEP_RATE, "step-rate")                                                                      \
    X(SAMPLE_RATE, "sample-rate")                                                                  \
    X(MILLISECONDS, "milliseconds")                                                                \
    X(MINUTES, "minutes")

/* In ```lists blocks. */
#define LISTS(X)                                                                                   \
    X(COMMON_NAMES, "common-names")                                                                \
    X(SERIAL_WORDS, "serial-words")                                                                \
    X(TOOL_WORDS, "tool-words")                                                                    \
    X(ANONYMOUS_NAMES, "anonymous-names")

#define AS_WORD(id, name) WORD_##id,
typedef enum {
    WORDS(AS_WORD) WORD_COUNT
} Word;

#define AS_LIST(id, name) LIST_##id,
typedef enum {
    LISTS(AS_LIST) LIST_COUNT
} List;
