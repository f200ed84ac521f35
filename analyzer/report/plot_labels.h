/* The words of a chart: its axes' labels, and the values that show on hover. */
#pragma once

#include "analyzer/report/plot.h"

/* HTML, to stand left of the SVG. The lines across it go to `grid`, which is SVG. */
void labels_append_y(GString *out, GString *grid, Plot plot, const Scale *scale);

/* HTML, to stand below it: x, then the log's counter if the plot has it. */
void labels_append_x(GString *out, Plot plot, const Scale *scale, const GArray *points);

/* SVG: unseen boxes with titles. `alone` is false if other series need room for theirs. */
void labels_append_hover(GString *out, Plot plot, const Scale *scale, const GArray *points,
                         bool alone);
