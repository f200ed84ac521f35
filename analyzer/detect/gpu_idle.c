/* GPUs that stand idle, or work little, for longer than the log's patterns explain. */
#include "analyzer/detect/inquiry.h"

#include "parsers/model/values.h"

enum {
    LEAST_IDLE_SAMPLES = 3 /* one or two may fall between steps by chance */
};

static const double LEAST_IDLE_SHARE = 0.15; /* validation and saving idle a healthy GPU somewhat */
static const double LOW_UTIL = 50;           /* a well-fed card stays far above it */

Pattern *detect_gpu_idle(const Inquiry *inquiry) {
    Mean idle = {0};
    Mean util = {0};
    for (guint g = 0; g < inquiry->gpus->len; g++) {
        const Gpu *gpu = &g_array_index(inquiry->gpus, Gpu, g);
        for (guint i = 0; i < gpu_length(gpu); i++) {
            mean_add(&idle, gpu_is_idle(gpu, i), !isnan(gpu_value(gpu, GPU_UTIL, i)));
            mean_add(&util, gpu_value(gpu, GPU_UTIL, i), 1);
        }
    }
    bool dips = mean_of(idle) >= LEAST_IDLE_SHARE;
    double share = dips ? mean_of(idle) : mean_of(util) < LOW_UTIL ? 1 - mean_of(util) / 100 : 0;
    double unexplained = share - inquiry->lost_share - inquiry->work_share;
    /* A difference of two estimates needs twice the margin. */
    if (idle.weight < LEAST_IDLE_SAMPLES ||
        unexplained < (inquiry->lost_share > 0 ? 2 : 1) * LEAST_IDLE_SHARE)
        return NULL;
    Pattern *pattern =
        inquiry_add(inquiry, PATTERN_GPU_IDLE, unexplained, inquiry->gpu, inquiry->throughout);
    pattern->figures.gpu_idle = mean_of(idle);
    pattern->figures.util = mean_of(util);
    pattern->figures.steadily_low = !dips;
    return pattern;
}
