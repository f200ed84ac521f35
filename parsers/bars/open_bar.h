/* One progress bar while it is being drawn: which drawings are its own, and which measure. */
#pragma once

#include "parsers/bars/drawing.h"
#include "parsers/bars/label.h"
#include "parsers/lines/remarks.h"

typedef struct {
    Bar bar;
    BarFrames timing;
    Label before, after, figures; /* of the latest drawing */
    Frame latest;                 /* that drawing, whether or not it was a measurement */
    Frame rival;          /* the last of the bar that it cut short; count 0 if it cut none */
    int work_size;        /* the image size or length in its label; -1 if it shows none */
    unsigned counts;      /* how many different ones it has drawn */
    int early_epoch;      /* in its label, once that had settled */
    float origin;         /* its clock as it began, where that runs on from the last bar */
    bool redraws;         /* it has drawn one count twice, so a new count may bear an old rate */
    bool counts_episodes; /* an episode beside it kept step with its count */
} OpenBar;

/* For the bar that `drawing` begins, which is not yet taken. */
void open_bar_init(OpenBar *open, const Drawing *drawing, const Remarks *remarks, uint32_t line);
void open_bar_clear(OpenBar *open);

/* Whether the drawing is of this bar's format and length, and if so whether it is of a new bar. */
bool open_bar_resembles(const OpenBar *open, const Drawing *drawing);
bool open_bar_is_succeeded(const OpenBar *open, const Drawing *drawing, Lexicon lexicon);

/* Whether it carries on the bar that this one cut short, as another job in the same file does. */
bool open_bar_has_rival_in(const OpenBar *open, const Drawing *drawing);

/* For the bar that succeeds this one with `drawing`. */
Frame open_bar_next_rival(const OpenBar *open);
float open_bar_next_origin(const OpenBar *open, const Drawing *drawing, Lexicon lexicon);

/* The drawing as this bar would show it with a clock of its own. */
Drawing open_bar_view(const OpenBar *open, const Drawing *drawing);

void open_bar_take(OpenBar *open, const Drawing *drawing, Lexicon lexicon);

/* Completes `open->bar`, and appends its intervals. */
void open_bar_finish(OpenBar *open, Lexicon lexicon, double misfit[SMOOTHING_COUNT],
                     GArray *intervals);
