/* Round values to label an axis with. `unit` is one of rules/units.h. */
#pragma once

/* The least round distance with which at most `most_gaps` of them reach `range`. */
double ticks_gap(const char *unit, double range, int most_gaps);

/* The nearest round values of a logarithmic axis of time: 0.1 s, 1 s, 10 s, 1 min, 10 min, 1 h. */
double ticks_decade_below(double seconds);
double ticks_decade_above(double seconds);
