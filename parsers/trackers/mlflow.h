/* MLflow's runs, from its file store or its SQLite database. */
#pragma once

#include "parsers/trackers/board.h"

/* A system metric becomes a gauge. */
void mlflow_add(Board *board, Span key, double milliseconds, double value, double step);
