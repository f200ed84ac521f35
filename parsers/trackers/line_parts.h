/* For a tracker's text files, in which each line adds something to the board. */
#pragma once

#include "parsers/trackers/board.h"

typedef void (*LineTaker)(const Intake *intake, const Record *line);

/* A reader's `start` calls this; its other functions are the three below. */
void *line_part_start(const Intake *intake, LineTaker take);

bool line_part_feed(void *state, Span text, GError **error);
bool line_part_finish(void *state, GError **error);
void line_part_free(void *state);
