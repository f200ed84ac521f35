/* How unlikely a count of hits is by chance. */
#pragma once

/* The natural log of the chance of `hits` or more in `trials`; 0 for no more than are expected. */
double binomial_log_tail(double hits, double trials, double chance);
