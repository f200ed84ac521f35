/* In a tangle, a count often follows from the last but one, with a far-off count between them. */
#include "parsers/timing/tangle.h"

#include "parsers/model/values.h"

enum {
    LEAST_RETURNS = 12,
    LINES_A_RETURN = 20, /* at most: the jobs may overlap for only a part of the log */
    FAR_OFF = 2,         /* strides; the ranks of one job keep closer */
    LONGEST_SILENCE = 6  /* lines of the other job; then the one that is followed has ended */
};

static guint count_returns(const Count *counts, guint count, double stride) {
    guint returns = 0;
    for (guint i = 2; i < count; i++) {
        const Count *other = &counts[i - 1];
        bool turned = counts[i].epoch > counts[i - 2].epoch;
        returns += !turned && counts[i].step == counts[i - 2].step + stride &&
                   fabs(counts[i].step - other->step) >= FAR_OFF * stride &&
                   fabs(counts[i - 2].step - other->step) >= FAR_OFF * stride &&
                   !(fabs(counts[i].total - other->total) > 0);
    }
    return returns;
}

static double usual_rise(const Count *counts, guint count, guint lines) {
    g_autoptr(GArray) rises = values_new();
    for (guint i = lines; i < count; i++) {
        double rise = counts[i].step - counts[i - lines].step;
        values_add(rises, rise > 0 ? rise : NAN);
    }
    return quantile_of(rises, 0.5);
}

Tangle tangle_study(const Count *counts, guint count) {
    Tangle tangle = {.last = NAN};
    /* The first where the jobs overlap for a part of the log, the second where they always do. */
    double stride = fmin(usual_rise(counts, count, 1), usual_rise(counts, count, 2));
    guint returns = count_returns(counts, count, stride);
    if (returns < LEAST_RETURNS || returns * LINES_A_RETURN < count)
        return tangle;
    tangle.stride = stride;
    for (guint i = 0; i < count; i++)
        tangle.peak = fmax(tangle.peak, counts[i].step);
    return tangle;
}

bool tangle_is_lost(const Tangle *tangle) {
    return tangle->passed_over == LONGEST_SILENCE;
}

bool tangle_admits(Tangle *tangle, double step) {
    if (tangle->stride == 0)
        return true;
    bool moves_on = step >= tangle->last && step <= tangle->last + tangle->stride;
    bool turns = tangle->last + tangle->stride > tangle->peak && step <= tangle->stride;
    if (!isnan(tangle->last) && !moves_on && !turns && !tangle_is_lost(tangle)) {
        tangle->passed_over++;
        return false;
    }
    tangle->last = step;
    tangle->passed_over = 0;
    return true;
}
