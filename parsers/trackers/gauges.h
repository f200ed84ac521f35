/* Turns a tracker's system metrics into tracks. */
#pragma once

#include "parsers/trackers/board.h"

/* Of the machine's cards, only those that the run seems to use are added. */
void gauges_to_entities(const Board *board, GPtrArray *entities);
