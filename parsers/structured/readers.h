/* The readers of files that are one structure, and so are read whole. */
#pragma once

#include "parsers/io/reader.h"

extern const Reader notebook_reader, trainer_state_reader, wandb_export_reader;
