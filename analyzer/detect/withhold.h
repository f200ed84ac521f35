/* The detectors work in seconds throughout. This takes back those that the log cannot support. */
#pragma once

#include "analyzer/detect/diagnosis.h"

/* An unsure reading keeps its paces and shares, and loses its totals. A log of throughputs loses
 * its paces too, and gets them back as throughputs. */
void withhold_unsupported(const Run *run, Diagnosis *diagnosis);
