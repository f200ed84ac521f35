/* Who kept a run's record, where it is no plain log. A job leaves at most one of each. */
#pragma once

/* Stored, so only append. */
typedef enum {
    TRACKER_NONE,
    TRACKER_TENSORBOARD,
    TRACKER_WANDB,
    TRACKER_MLFLOW,
    TRACKER_TRAINER_STATE,
    TRACKER_COUNT
} Tracker;

/* As a format's name. */
static inline const char *tracker_name(Tracker tracker) {
    static const char *const names[TRACKER_COUNT] = {"", "tensorboard", "wandb", "mlflow",
                                                     "trainer-state"};
    return names[tracker];
}
