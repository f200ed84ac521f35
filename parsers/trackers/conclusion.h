/* Turns a full board into what every reader yields. */
#pragma once

#include "parsers/trackers/board.h"

/* Fills the intake's source. Fails if the board has neither steps nor system metrics. */
bool board_conclude(const Intake *intake, GError **error);
