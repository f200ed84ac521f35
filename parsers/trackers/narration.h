/* Writes a tracker's run out as the log that it might have printed, so that the readers of text
 * can time it, hear its announcements and quote it. formats/trackers.md describes the lines. */
#pragma once

#include "parsers/trackers/progress.h"

/* The training curve, with evaluations, images and the console's lines in their places. */
GString *narrate_progress(const Board *board, const Progress *progress, Lexicon lexicon);

/* The console alone, with every frame of its bars. */
GString *narrate_console(const Console *console);
