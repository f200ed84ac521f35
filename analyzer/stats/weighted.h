/* Quantiles of values that count unequally. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    float value;
    int32_t weight;
} Weighted;

/* The lower of two. Reorders the values, of which there must be some. Linear on average. */
double weighted_quantile(Weighted *all, guint count, double share);
