/* GPU memory that is full or climbs. Full memory alone is often only a framework's cache, and is a
 * note; falling power shows a spill. */
#include "analyzer/detect/inquiry.h"

#include "parsers/model/values.h"

enum {
    LEAST_ROOMY_SAMPLES = 3, /* to know the card's power before its memory filled */
    LEAST_RISES = 20,        /* an allocator's cache grows in a few leaps, and a leak in many */
    RISES_PER_FALL = 10,
};

static const double FULL_MEMORY = 0.97;   /* the driver keeps the rest */
static const double LEAK_RISE = 1.3;      /* longer batches later on add less */
static const float FLAT_OUT_PERCENT = 90; /* a spilling card still reads as this busy */
static const double USUAL_DRAW = 0.7;     /* of its limit, for a card that computes */
static const double SPILLING_DRAW = 0.6;  /* of that, for one that waits for the bus */

static bool leaks(const Gpu *gpu, double low) {
    guint rises = 0;
    guint falls = 0;
    for (guint i = 1; i < gpu_length(gpu); i++) {
        float change = gpu_value(gpu, GPU_MEMORY_USED, i) - gpu_value(gpu, GPU_MEMORY_USED, i - 1);
        rises += change > 0;
        falls += change < 0;
    }
    return rises >= LEAST_RISES && falls < rises / RISES_PER_FALL &&
           gpu_quantile(gpu, GPU_MEMORY_USED, true, 0.95) >= LEAK_RISE * low;
}

void detect_gpu_memory(const Inquiry *inquiry) {
    const Gpu *gpu = inquiry->gpu;
    double total = gpu_quantile(gpu, GPU_MEMORY_TOTAL, false, 0.5);
    Mean full = {0};
    Mean power[2] = {0};
    for (guint i = 0; i < gpu_length(gpu); i++) {
        bool is_full = gpu_value(gpu, GPU_MEMORY_USED, i) >= FULL_MEMORY * total;
        mean_add(&full, is_full, 1);
        mean_add(&power[is_full], gpu_value(gpu, GPU_POWER, i),
                 gpu_value(gpu, GPU_UTIL, i) >= FLAT_OUT_PERCENT);
    }
    double expected_power = power[false].weight >= LEAST_ROOMY_SAMPLES
                                ? mean_of(power[false])
                                : USUAL_DRAW * gpu_quantile(gpu, GPU_POWER_LIMIT, false, 0.5);
    bool spills = mean_of(power[true]) < SPILLING_DRAW * expected_power;
    double low = gpu_quantile(gpu, GPU_MEMORY_USED, true, 0.1);
    bool grows = leaks(gpu, low);
    if (!grows && !(mean_of(full) >= WARNING_SHARE))
        return;
    Pattern *pattern =
        inquiry_add(inquiry, PATTERN_GPU_MEMORY, spills ? mean_of(full) : NOTE_SHARE, gpu, NULL);
    pattern->figures.full_share = mean_of(full);
    pattern->figures.memory_before = isnan(low) ? pattern->figures.memory_before : low;
    pattern->figures.memory = gpu_quantile(gpu, GPU_MEMORY_USED, false, 0.98);
    pattern->figures.spills = spills;
    pattern->figures.growing = grows;
}
