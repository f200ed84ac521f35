/* One way of reading a log: a stream whose lines mark the progress, counted in one way, and timed
 * by whatever the jury believes among its own columns and those of the lines around it. */
#pragma once

#include "parsers/infer/evidence.h"

Trial trial_run(const Evidence *evidence, const Stream *stream, Counters counters);
void trial_clear(Trial *trial);
