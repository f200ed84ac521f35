/* The readers of trackers' files. Each adds to the intake's board, and yields nothing itself. */
#pragma once

#include "parsers/io/reader.h"

extern const Reader tensorboard_reader, wandb_reader, wandb_lines_reader;

/* These are told by their place in a run's folder, and take their key from the part's name. */
extern const Reader mlflow_metric_reader, parameter_reader, settings_reader;
