/* Reads training logs: progress bars, described lines, and lines that no page describes. */
#pragma once

#include "parsers/io/reader.h"

extern const Reader log_reader;
