/* One record of a W&B run: history, output, system metrics or settings. */
#pragma once

#include "parsers/trackers/board.h"

void wandb_take_record(Board *board, Span record);
