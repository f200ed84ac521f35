/* Decides what each column of a log's lines is: counter, epoch, duration, rate or clock. */
#pragma once

#include "parsers/formats/catalog.h"
#include "parsers/infer/columns.h"

/* What was found. */
typedef struct {
    bool step, epoch, timer, clock;
    bool counts;          /* the step or the epoch advances */
    bool only_throughput; /* the timer is a rate of samples, which needs a batch size */
    bool timer_spans;     /* its name suggests all the steps since the line before */
    bool timer_named;     /* the timer's name alone says that it times training steps */
} Roles;

/* Sets each column's `field`. */
Roles roles_assign(Lexicon lexicon, GPtrArray *columns);
