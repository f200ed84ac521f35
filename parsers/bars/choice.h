/* Decides which of a log's bars are the training. */
#pragma once

#include "parsers/bars/bar.h"

/* Settles every bar's purpose. Returns the first training bar, or NULL if there is none.
 * With `by_user`, the training bars are those that --bar chose. */
const Bar *bar_choice_settle(BarLog *log, bool by_user);

/* Training bars with several of the log's timed lines to each tick count epochs. The log must
 * have a bar. */
void bar_choice_heed_lines(BarLog *log, const Timeline *by_lines);

/* Whether those bars time the training better than the log's lines do: the finer wins, if it
 * covers most of the run. */
bool bar_choice_beats_lines(const BarLog *log, const Bar *first, const Timeline *by_lines);
