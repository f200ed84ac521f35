/* One card, on any host, whose busy clock lags: the others wait for it at every step. */
#include "analyzer/detect/inquiry.h"

#include "parsers/model/values.h"

static const double LAGGING_CLOCK = 0.8; /* healthy cards of one model differ by under a tenth */

Pattern *detect_gpu_straggler(const Inquiry *inquiry) {
    g_autoptr(GArray) clocks = values_new();
    const Gpu *slowest = NULL;
    double least = INFINITY;
    for (guint g = 0; g < inquiry->gpus->len; g++) {
        const Gpu *gpu = &g_array_index(inquiry->gpus, Gpu, g);
        double clock = gpu_quantile(gpu, GPU_CLOCK, true, 0.5);
        values_add(clocks, clock);
        if (clock < least) {
            least = clock;
            slowest = gpu;
        }
    }
    double usual = quantile_of(clocks, 0.5);
    if (!slowest || gpu_length(slowest) < LEAST_SAMPLES || !(least <= LAGGING_CLOCK * usual))
        return NULL;
    Pattern *pattern =
        inquiry_add(inquiry, PATTERN_STRAGGLER, 1 - least / usual, slowest, inquiry->throughout);
    pattern->figures.clock_before = usual;
    pattern->figures.throttled = slowest->throttled;
    pattern->figures.count = inquiry->gpus->len;
    pattern->figures.by_gpu = true;
    return pattern;
}
