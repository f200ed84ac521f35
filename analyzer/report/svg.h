/* Charts for the HTML report. The lines are SVG and stretch; the labels are HTML and do not, so
 * they stay legible on a phone. */
#pragma once

#include "analyzer/report/plot.h"

/* A stretch of the axis that a finding covers. */
typedef struct {
    double from, to;
} Band;

/* `series` is of GArray of Point; a series starts a new line wherever x falls. `bands` may be NULL.
 */
void svg_append(GString *out, Plot plot, const GPtrArray *series, const GArray *bands);
