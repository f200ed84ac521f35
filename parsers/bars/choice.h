/* Decides which of a log's bars are the training, and joins them into one timeline. */
#pragma once

#include "parsers/bars/bar_reader.h"

/* Settles every bar's purpose. Returns the first training bar, or NULL if there is none.
 * With `by_user`, the training bars are those that --bar chose. */
const Bar *bar_choice_settle(BarLog *log, bool by_user);

/* The time in the training bars. */
double bar_choice_seconds(const BarLog *log);

/* Moves the training bars' intervals into the timeline, numbered by step, epoch and attempt. */
void bar_choice_build(BarLog *log, Timeline *timeline);

/* Adds the evaluation bars, as marks and as intervals, once the timeline has its steps. */
void bar_choice_add_evaluations(const BarLog *log, Timeline *timeline);
