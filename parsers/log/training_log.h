/* Reads a training log: a survey, one pass that feeds bars and lines, then a choice between them.
 */
#pragma once

#include "parsers/source.h"

/* Fills `source`, reading in its `mode`. On failure the record counts are still set. */
bool training_log_read(Source *source, const char *path, const ReadOptions *options,
                       GError **error);
