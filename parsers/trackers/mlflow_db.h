/* mlflow.db holds many runs, and SQLite needs its path, so it is read apart from the other files.
 * It is opened read-only. */
#pragma once

#include "parsers/io/input.h"
#include "parsers/trackers/board.h"

/* The ids of its runs that are not deleted; NULL if it is no database of MLflow's. Caller frees. */
GStrv mlflow_db_list(const char *path);

/* `identity` is of this run's rows, so it holds while others are added. */
bool mlflow_db_read(const char *path, const char *id, Board *board, Identity *identity,
                    GError **error);
