/* What a run's charts measure: times, or shares and throughputs where its log supports no more. */
#pragma once

#include "analyzer/report/tree.h"

typedef struct {
    bool by_share;               /* x is the share of the run, for want of totals */
    bool by_throughput;          /* y is a throughput, so lower is worse */
    const char *x_unit, *y_unit; /* as in rules/units.h */
    char measure[48];            /* of y, such as "Time per step"; never markup */
} Axes;

Axes axes_of_run(const json_t *run);

/* False if the two runs cannot share a chart. */
bool axes_of_comparison(Report *report, Axes *axes);
