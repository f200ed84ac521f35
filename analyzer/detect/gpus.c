#include "analyzer/detect/gpus.h"

enum {
    LONG_IDLE_SAMPLES = 120
};

static const float BUSY_PERCENT = 50;
static const float IDLE_PERCENT = 10;
static const float HOT_DEGREES = 80;
static const double SAGGING = 0.8;   /* of its full clock; a fault if the card is also hot */
static const double COLLAPSED = 0.5; /* a fault whatever the reason */
static const double RELEASED = 0.1;  /* of its usual memory: the job has gone */

bool sample_is_busy(const GpuSample *sample) {
    return sample->value[GPU_UTIL] >= BUSY_PERCENT;
}

bool sample_is_idle(const GpuSample *sample) {
    return sample->value[GPU_UTIL] <= IDLE_PERCENT;
}

bool sample_is_throttled(const Gpu *gpu, const GpuSample *sample) {
    const float *value = sample->value;
    bool told = sample->reasons != REASONS_UNKNOWN;
    if (!sample_is_busy(sample) &&
        !(isnan(value[GPU_UTIL]) && (told || value[GPU_TEMPERATURE] >= HOT_DEGREES)))
        return false;
    if (told && sample->reasons & REASONS_AT_FAULT)
        return true;
    bool hot = value[GPU_TEMPERATURE] >= HOT_DEGREES;
    bool capped = told && sample->reasons & REASON_POWER_CAP;
    return value[GPU_CLOCK] < COLLAPSED * gpu->full_clock ||
           value[GPU_CLOCK] < (capped ? 0.6
                               : hot  ? 1.2
                                      : 0.8) *
                                  COLLAPSED * value[GPU_CLOCK_MAX] ||
           (!told && hot && value[GPU_CLOCK] < SAGGING * gpu->full_clock);
}

double gpu_quantile(const Gpu *gpu, GpuMeasure measure, bool busy_only, double share) {
    g_autoptr(GArray) values = values_new();
    for (guint i = 0; i < gpu->samples->len; i++) {
        const GpuSample *sample = &g_array_index(gpu->samples, GpuSample, i);
        if (!busy_only || sample_is_busy(sample) || isnan(sample->value[GPU_UTIL]))
            values_add(values, sample->value[measure]);
    }
    return quantile_of(values, share);
}

/* An idle stretch lies between two jobs if the memory was given back, or, where memory is not
 * recorded, if it is very long. */
static bool is_between_jobs(const GpuSample *first, guint length, guint of_all, double released) {
    float memory = first[length / 2].value[GPU_MEMORY_USED];
    return isnan(memory) ? length >= MAX(LONG_IDLE_SAMPLES, of_all / 10) : memory < released;
}

static void trim_to_job(Gpu *gpu, bool within_log) {
    GpuSample *all = (GpuSample *)gpu->samples->data;
    guint count = gpu->samples->len;
    double released = RELEASED * gpu_quantile(gpu, GPU_MEMORY_USED, true, 0.5);
    guint kept = 0;
    for (guint from = 0, to = 0; from < count; from = to) {
        while (to < count && sample_is_idle(&all[to]))
            to++;
        bool outside = to > from &&
                       (to - from == count ||
                        (!within_log && (from == 0 || to == count ||
                                         is_between_jobs(&all[from], to - from, count, released))));
        to = MAX(to, from + 1);
        for (guint i = from; !outside && i < to; i++)
            all[kept++] = all[i];
    }
    g_array_set_size(gpu->samples, kept);
}

static void summarise(Gpu *gpu) {
    gpu->full_clock = gpu_quantile(gpu, GPU_CLOCK, true, 0.9);
    Mean util = {0};
    Mean throttled = {0};
    for (guint i = 0; i < gpu->samples->len; i++) {
        const GpuSample *sample = &g_array_index(gpu->samples, GpuSample, i);
        mean_add(&util, sample->value[GPU_UTIL], 1);
        mean_add(&throttled, sample_is_throttled(gpu, sample), !sample_is_idle(sample));
    }
    gpu->util = mean_of(util);
    gpu->throttled = throttled.weight > 0 ? mean_of(throttled) : 0;
}

static void gpu_clear(gpointer gpu) {
    g_array_unref(((Gpu *)gpu)->samples);
}

GArray *gpus_in_use(const Telemetry *telemetry, const Window *span) {
    GArray *gpus = g_array_new(FALSE, FALSE, sizeof(Gpu));
    g_array_set_clear_func(gpus, gpu_clear);
    for (guint i = 0; i < telemetry->gpu->len; i++) {
        const GpuSample *sample = &g_array_index(telemetry->gpu, GpuSample, i);
        while (gpus->len <= (guint)sample->gpu)
            g_array_append_vals(gpus,
                                &(Gpu){.id = (int)gpus->len,
                                       .samples = g_array_new(FALSE, FALSE, sizeof(GpuSample))},
                                1);
        if (!span || (sample->clock >= span->from && sample->clock <= span->to))
            g_array_append_vals(g_array_index(gpus, Gpu, sample->gpu).samples, sample, 1);
    }
    double most_work = 0;
    for (guint g = 0; g < gpus->len; g++) {
        Gpu *gpu = &g_array_index(gpus, Gpu, g);
        trim_to_job(gpu, span != NULL);
        summarise(gpu);
        most_work = fmax(most_work, gpu->util * gpu->samples->len);
    }
    for (guint g = gpus->len; g-- > 0;) { /* a card that only draws the desktop is not the job's */
        const Gpu *gpu = &g_array_index(gpus, Gpu, g);
        if (gpu->samples->len == 0 || gpu->util * gpu->samples->len < most_work / 5)
            g_array_remove_index(gpus, g);
    }
    return gpus;
}

const Gpu *gpus_most_telling(const GArray *gpus) {
    const Gpu *best = NULL;
    for (guint g = 0; g < gpus->len; g++) {
        const Gpu *gpu = &g_array_index(gpus, Gpu, g);
        if (!best || gpu->throttled > best->throttled ||
            (gpu->throttled == best->throttled && gpu->util > best->util))
            best = gpu;
    }
    return best;
}
