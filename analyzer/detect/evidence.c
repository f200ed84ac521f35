/* Sorts the samples into those taken while a pattern was at work and the rest, and takes means. */
#include "analyzer/detect/evidence.h"

#include "parsers/model/values.h"

enum {
    SETTLING_PART =
        20 /* the first twentieth of the samples, and three more, hold the job's start */
};

static const double CLOCK_FALL = 0.8;       /* boost alone moves a busy clock less */
static const double MEMORY_RISE = 1.1;      /* and an allocator's cache, the memory */
static const double THROTTLED_SHARE = 0.05; /* enough to divide samples that have no clock by */
static const float DISK_BUSY_PERCENT = 80;
static const float SLOW_READ_MILLISECONDS = 5; /* a seek, or a network's round trip */
static const float FAST_READ_MILLISECONDS = 1;
static const float TRICKLE_BYTES = 20e6F; /* a solid-state disk reads as busy long before it is */

/* One side of the comparison. */
typedef struct {
    Mean idle, throttled, util, memory, temperature, power, clock;
    int reasons;
} Side;

static void side_add(Side *side, const Gpu *gpu, guint i, bool throttled) {
    float util = gpu_value(gpu, GPU_UTIL, i);
    float clock = gpu_value(gpu, GPU_CLOCK, i);
    bool busy = gpu_is_busy(gpu, i) || isnan(util);
    mean_add(&side->idle, gpu_is_idle(gpu, i), !isnan(util));
    mean_add(&side->util, util, 1);
    mean_add(&side->memory, gpu_value(gpu, GPU_MEMORY_USED, i), 1);
    mean_add(&side->temperature, gpu_value(gpu, GPU_TEMPERATURE, i), 1);
    mean_add(&side->power, gpu_value(gpu, GPU_POWER, i), busy);
    mean_add(&side->clock, clock, busy);
    mean_add(&side->throttled, throttled,
             busy && (!isnan(gpu_value(gpu, GPU_REASONS, i)) || !isnan(clock)));
    side->reasons |= busy ? gpu_reasons(gpu, i) : 0;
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
    double most = 0;
    for (guint i = 3 + gpu_length(gpu) / SETTLING_PART; i < gpu_length(gpu); i++)
        most =
            fmax(most, gpu_value(gpu, GPU_MEMORY_USED, i) - gpu_value(gpu, GPU_MEMORY_USED, i - 2));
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
    for (guint i = 0; i < gpu_length(gpu); i++) {
        float memory = gpu_value(gpu, GPU_MEMORY_USED, i);
        bool throttled =
            gpu_is_throttled(gpu, i) ||
            (gpu_is_busy(gpu, i) && gpu_value(gpu, GPU_CLOCK, i) <= CLOCK_FALL * gpu->full_clock);
        bool is_slow = slow ? windows_hold(slow, gpu_time(gpu, i))
                       : gpu->throttled >= THROTTLED_SHARE
                           ? throttled
                           : !(high >= MEMORY_RISE * low) || memory > (low + high) / 2;
        if (is_slow || slow || !(memory < low))
            side_add(&sides[is_slow], gpu, i, throttled);
    }
    publish_sides(figures, &sides[true], &sides[false]);
    figures->memory_jump = memory_jump(gpu, high - low);
    figures->memory_total = gpu_quantile(gpu, GPU_MEMORY_TOTAL, false, 0.5);
    figures->clock_max = gpu_quantile(gpu, GPU_CLOCK_MAX, false, 0.5);
    figures->power_limit = gpu_quantile(gpu, GPU_POWER_LIMIT, false, 0.5);
    figures->throttle_reason = reason_name(sides[true].reasons);
    figures->gpu_index = g_ascii_strtod(gpu->card->name, NULL);
    figures->gpu_host = *gpu->card->host ? g_intern_string(gpu->card->host) : NULL;
}

/* NAN where the sample cannot tell. */
static double disk_holds_up(const float *value) {
    if (!isnan(value[STORAGE_WAITERS]))
        return value[STORAGE_WAITERS] > 0;
    if (isnan(value[STORAGE_BUSY]))
        return NAN;
    if (is_mostly_writes(value[STORAGE_READ], value[STORAGE_WRITE]))
        return false;
    bool fast = value[STORAGE_LATENCY] > 0 && value[STORAGE_LATENCY] < FAST_READ_MILLISECONDS;
    return value[STORAGE_BUSY] >= DISK_BUSY_PERCENT &&
           (value[STORAGE_LATENCY] >= SLOW_READ_MILLISECONDS ||
            (value[STORAGE_READ] < TRICKLE_BYTES && !fast));
}

double storage_writing_share(const GPtrArray *entities) {
    Mean writing = {0};
    for (guint e = 0; e < entities->len; e++) {
        const Entity *storage = entities->pdata[e];
        for (guint i = 0; storage->tracks[STORAGE_WRITE] && i < entity_length(storage); i++) {
            Sample poll = entity_sample(storage, i);
            mean_add(&writing,
                     poll.value[STORAGE_BUSY] >= DISK_BUSY_PERCENT &&
                         is_mostly_writes(poll.value[STORAGE_READ], poll.value[STORAGE_WRITE]),
                     1);
        }
    }
    return mean_of(writing);
}

void evidence_from_storage(Figures *figures, const GPtrArray *entities, const Window *span,
                           const GArray *slow) {
    Mean held[2] = {0};
    Mean means[MEASURE_COUNT] = {0};
    for (guint e = 0; e < entities->len; e++) {
        const Entity *storage = entities->pdata[e];
        for (guint i = 0; storage->kind == ENTITY_STORAGE && i < entity_length(storage); i++) {
            Sample sample = entity_sample(storage, i);
            if (span && !(sample.clock >= span->from && sample.clock <= span->to))
                continue;
            bool is_slow = !slow || windows_hold(slow, sample.clock);
            double holds_up = disk_holds_up(sample.value);
            mean_add(&held[is_slow], holds_up, 1);
            for (Measure m = storage->first; is_slow && holds_up > 0 && m < storage->end; m++)
                mean_add(&means[m], sample.value[m], 1);
        }
    }
    figures->disk_wait = mean_of(held[true]);
    figures->disk_wait_before = mean_of(held[false]);
    figures->io_wait = mean_of(means[STORAGE_WAITER_WAIT]);
    figures->io_waiters = mean_of(means[STORAGE_WAITERS]);
    figures->io_task_read = mean_of(means[STORAGE_WAITER_READ]);
    figures->disk_busy = mean_of(means[STORAGE_BUSY]);
    figures->disk_latency = mean_of(means[STORAGE_LATENCY]);
    figures->disk_read = mean_of(means[STORAGE_READ]);
}
