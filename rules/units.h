/* Figures as people say them: "1 min 19 s", "58%", "2.4x". */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The units are time, percent, times, count, ordinal, rate (bytes a second), mib, number
 * and amount. False if `unit` is none of them. */
bool units_append(GString *out, const char *unit, double value);

/* Caller frees. */
char *units_format(const char *unit, double value);
