/* Walks a bar's frames under one model of its smoothing, and says how well that fits its clock. */
#pragma once

#include "parsers/model/timeline.h"

/* Seconds off the bar's clock that rounding cannot explain. */
#define CLEAR_MISS 0.4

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
    float fraction;        /* of a step, that the total leaves out and the ETA counts */
    bool rounded_counts;   /* "1.23k" */
    bool running_mean;     /* the format says that the pace is the mean so far */
} BarFrames;

/* One walk along the frames under one model. */
typedef struct {
    const BarFrames *bar;
    Smoothing smoothing;
    int32_t origin; /* the count when the bar's clock began */
    int32_t count;
    double time;
    double resolution;    /* of `time`, where it is read off directly */
    double average_steps; /* the model's moving averages; both 0 at the start */
    double average_time;
    double first_step; /* seconds that the displayed mean leaves out, with its step */
} Walk;

static inline const Frame *frame_at(const BarFrames *bar, guint i) {
    return &g_array_index(bar->frames, Frame, i);
}

/* Sets the walk before its first measurement, and returns the index of that frame. `prelude` gets
 * the steps before it, if the bar's clock times them. */
guint walk_begin(Walk *walk, Interval *prelude);

/* Fills the interval's times, and returns how far the model strayed from the bar's clock. */
double walk_advance(Walk *walk, const Frame *frame, bool overall_mean, Interval *interval);

/* Whether a full bar with no frame after it shows the overall mean, or still the moving average. */
bool walk_ends_in_mean(const Walk *walk, const Frame *frame);

/* The seconds of a first step that the displayed mean leaves out, or 0. */
double walk_excluded_first_step(const BarFrames *bar);
