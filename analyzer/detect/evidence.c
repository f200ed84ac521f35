#include "analyzer/detect/evidence.h"

static const double CLOCK_FALL = 0.8;
static const double MEMORY_RISE = 1.1;
static const double THROTTLED_SHARE = 0.05;
static const float DISK_BUSY_PERCENT = 80;
static const float SLOW_READ_MILLISECONDS = 5;
static const float TRICKLE_BYTES = 20e6F; /* a solid-state disk reads as busy long before it is */

static bool is_within(const GArray *windows, double clock) {
    guint low = 0;
    for (guint high = windows->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(windows, Window, middle).to < clock) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return windows->len == 0 ||
           (low < windows->len && g_array_index(windows, Window, low).from <= clock);
}

/* One side of the comparison. */
typedef struct {
    Mean idle, throttled, util, memory, temperature, power, clock;
    int reasons;
} Side;

static void side_add(Side *side, const GpuSample *sample, bool throttled) {
    const float *value = sample->value;
    bool busy = sample_is_busy(sample) || isnan(value[GPU_UTIL]);
    mean_add(&side->idle, sample_is_idle(sample), !isnan(value[GPU_UTIL]));
    mean_add(&side->util, value[GPU_UTIL], 1);
    mean_add(&side->memory, value[GPU_MEMORY_USED], 1);
    mean_add(&side->temperature, value[GPU_TEMPERATURE], 1);
    mean_add(&side->power, value[GPU_POWER], busy);
    mean_add(&side->clock, value[GPU_CLOCK], busy);
    mean_add(&side->throttled, throttled,
             busy && (sample->reasons != REASONS_UNKNOWN || !isnan(value[GPU_CLOCK])));
    if (busy && sample->reasons != REASONS_UNKNOWN)
        side->reasons |= sample->reasons;
}

static void publish_sides(Figures *figures, const Side *during, const Side *before) {
    figures->gpu_idle = mean_of(during->idle);
    figures->gpu_idle_before = mean_of(before->idle);
    figures->throttled = mean_of(during->throttled);
    figures->throttled_before = mean_of(before->throttled);
    figures->util = mean_of(during->util);
    figures->util_before = mean_of(before->util);
    figures->memory = mean_of(during->memory);
    figures->memory_before = mean_of(before->memory);
    figures->temperature = mean_of(during->temperature);
    figures->temperature_before = mean_of(before->temperature);
    figures->power = mean_of(during->power);
    figures->power_before = mean_of(before->power);
    figures->clock = mean_of(during->clock);
    figures->clock_before = mean_of(before->clock);
}

/* The largest rise between two samples, as a share of the whole range: near 1 for a newcomer,
 * near 0 for a leak. The job's own start-up is left out. */
static double memory_jump(const Gpu *gpu, double range) {
    const GpuSample *at = (const GpuSample *)gpu->samples->data;
    double most = 0;
    for (guint i = 3 + gpu->samples->len / 20; i < gpu->samples->len; i++)
        most = fmax(most, at[i].value[GPU_MEMORY_USED] - at[i - 2].value[GPU_MEMORY_USED]);
    return range > 0 ? fmin(most / range, 1) : NAN;
}

static const char *reason_name(int reasons) {
    return reasons & (REASON_SOFT_THERMAL | REASON_HARD_THERMAL) ? "thermal"
           : reasons & REASON_POWER_BRAKE                        ? "power-brake"
           : reasons & REASON_HARDWARE                           ? "hardware"
                                                                 : NULL;
}

void evidence_from_gpu(Figures *figures, const Gpu *gpu, const GArray *slow) {
    double low = gpu_quantile(gpu, GPU_MEMORY_USED, true, 0.08);
    double high = gpu_quantile(gpu, GPU_MEMORY_USED, true, 0.95);
    Side sides[2] = {0};
    for (guint i = 0; i < gpu->samples->len; i++) {
        const GpuSample *sample = &g_array_index(gpu->samples, GpuSample, i);
        bool throttled =
            sample_is_throttled(gpu, sample) ||
            (sample_is_busy(sample) && sample->value[GPU_CLOCK] <= CLOCK_FALL * gpu->full_clock);
        bool is_slow =
            slow ? is_within(slow, sample->clock)
            : gpu->throttled >= THROTTLED_SHARE
                ? throttled
                : !(high >= MEMORY_RISE * low) || sample->value[GPU_MEMORY_USED] > (low + high) / 2;
        if (is_slow || slow || !(sample->value[GPU_MEMORY_USED] < low))
            side_add(&sides[is_slow], sample, throttled);
    }
    publish_sides(figures, &sides[true], &sides[false]);
    figures->memory_jump = memory_jump(gpu, high - low);
    figures->memory_total = gpu_quantile(gpu, GPU_MEMORY_TOTAL, false, 0.5);
    figures->clock_max = gpu_quantile(gpu, GPU_CLOCK_MAX, false, 0.5);
    figures->power_limit = gpu_quantile(gpu, GPU_POWER_LIMIT, false, 0.5);
    figures->throttle_reason = reason_name(sides[true].reasons);
    figures->gpu_index = gpu->id;
}

/* NAN where the sample cannot tell. */
static double disk_holds_up(const float *value) {
    if (!isnan(value[IO_WAITERS]))
        return value[IO_WAITERS] > 0;
    if (isnan(value[IO_BUSY]))
        return NAN;
    return value[IO_BUSY] >= DISK_BUSY_PERCENT &&
           (value[IO_LATENCY] >= SLOW_READ_MILLISECONDS ||
            (value[IO_READ] < TRICKLE_BYTES && !(value[IO_LATENCY] < 1 && value[IO_LATENCY] > 0)));
}

void evidence_from_io(Figures *figures, const GArray *samples, const Window *span,
                      const GArray *slow) {
    Mean held[2] = {0};
    Mean means[IO_MEASURES] = {0};
    for (guint i = 0; i < samples->len; i++) {
        const IoSample *sample = &g_array_index(samples, IoSample, i);
        if (span && !(sample->clock >= span->from && sample->clock <= span->to))
            continue;
        bool is_slow = !slow || is_within(slow, sample->clock);
        double holds_up = disk_holds_up(sample->value);
        mean_add(&held[is_slow], holds_up, 1);
        for (IoMeasure m = 0; is_slow && holds_up > 0 && m < IO_MEASURES; m++)
            mean_add(&means[m], sample->value[m], 1);
    }
    figures->disk_wait = mean_of(held[true]);
    figures->disk_wait_before = mean_of(held[false]);
    figures->io_wait = mean_of(means[IO_WAITER_WAIT]);
    figures->io_waiters = mean_of(means[IO_WAITERS]);
    figures->io_task_read = mean_of(means[IO_WAITER_READ]);
    figures->disk_busy = mean_of(means[IO_BUSY]);
    figures->disk_latency = mean_of(means[IO_LATENCY]);
    figures->disk_read = mean_of(means[IO_READ]);
}
