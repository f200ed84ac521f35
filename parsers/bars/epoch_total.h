/* Takes the time of a whole epoch from a log's bars, where its steps leave some of it out. */
#pragma once

#include "parsers/bars/bar.h"

/* The timeline must have its steps and its epochs. */
void bars_note_epoch_total(const BarLog *log, Timeline *timeline);
