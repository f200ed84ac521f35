/* True step times from the frames of one progress bar, whose rate is smoothed and whose clock
 * shows only whole seconds. docs/diagnoses.md derives the formulas. Linear in the frames. */
#pragma once

#include "parsers/model/timeline.h"

/* The first drawing of a new count. Figures that the frame lacks are NAN. */
typedef struct {
    int32_t count;
    uint32_t record;
    float elapsed;
    float eta;
    float pace; /* the seconds per step that it displays */
    float pace_quantum;
} Frame;

typedef enum {
    SMOOTHING_NEW,  /* tqdm from 4.55: the ratio of two moving averages */
    SMOOTHING_OLD,  /* before: a moving average of seconds per step */
    SMOOTHING_NONE, /* the mean since the bar began */
    SMOOTHING_COUNT,
} Smoothing;

typedef struct {
    GArray *frames;        /* of Frame */
    int32_t total;         /* 0 if the bar shows none */
    float elapsed_quantum; /* while under a minute; one second after that */
    bool closed;           /* the last frame is the closing one, which shows the overall mean */
    bool rounded_counts;   /* "1.23k" */
    bool running_mean;     /* the format says that the pace is the mean so far */
} BarFrames;

/* Appends intervals whose `step` is the bar's count and whose `clock` is the bar's own.
 * `misfit` carries how badly each model has fitted the file's earlier bars. */
Basis bar_time_steps(const BarFrames *bar, double misfit[SMOOTHING_COUNT], GArray *intervals);
