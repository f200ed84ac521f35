#include "analyzer/detect/hardware.h"

#include "analyzer/detect/evidence.h"

enum {
    LEAST_SAMPLES = 5
};

static const double LEAST_IDLE_SHARE = 0.15; /* validation and saving idle a healthy GPU somewhat */
static const double LOW_UTIL = 50;
static const double LEAST_THROTTLED_SHARE = 0.03;
static const double FULL_MEMORY = 0.97;
static const double LEAK_RISE = 1.3;
static const double LAGGING_CLOCK = 0.8;
static const double SERIOUS_SHARE = 0.05;
static const double NOTE_SHARE = 0.01; /* the least that is reported */

typedef struct {
    const Run *run;
    GPtrArray *patterns;
    GArray *gpus;
    const Gpu *gpu; /* the most telling, or NULL */
    Window span;    /* of the log's clock */
    double lost_share;
    bool explains_throttle, explains_memory, explains_disk;
} Inquiry;

static void support(Inquiry *inquiry, Pattern *pattern) {
    const Run *run = inquiry->run;
    g_autoptr(GArray) throughout = g_array_new(FALSE, FALSE, sizeof(Window));
    if (inquiry->gpu)
        evidence_from_gpu(&pattern->figures, inquiry->gpu,
                          run->gpu_aligned                     ? pattern->slow
                          : pattern_is(pattern, TRAIT_LASTING) ? NULL
                                                               : throughout);
    evidence_from_io(&pattern->figures, run->telemetry->io, run->io_aligned ? &inquiry->span : NULL,
                     run->io_aligned ? pattern->slow : NULL);
    pattern->figures.aligned = run->gpu_aligned || (!inquiry->gpu && run->io_aligned);
    if (!(pattern->share >= SERIOUS_SHARE))
        return;
    const Figures *figures = &pattern->figures;
    inquiry->lost_share += pattern->share;
    inquiry->explains_throttle |=
        (pattern_is(pattern, TRAIT_LASTING) || pattern->kind == PATTERN_STRAGGLER) &&
        figures->throttled >= 0.4 && !(figures->throttled_before > figures->throttled - 0.3);
    inquiry->explains_memory |=
        pattern_is(pattern, TRAIT_LASTING) && figures->memory > 1.05 * figures->memory_before;
    inquiry->explains_disk |= figures->disk_wait >= 0.3;
}

static Pattern *add_finding(const Inquiry *inquiry, PatternKind kind, double share, const Gpu *gpu,
                            const GArray *slow) {
    const Run *run = inquiry->run;
    Pattern *pattern = pattern_add(inquiry->patterns, kind);
    pattern->share = share;
    if (gpu)
        evidence_from_gpu(&pattern->figures, gpu, slow);
    evidence_from_io(&pattern->figures, run->telemetry->io, run->io_aligned ? &inquiry->span : NULL,
                     NULL);
    guint samples = gpu ? gpu->samples->len : run->telemetry->io->len;
    pattern->figures.count = samples;
    pattern->figures.tentative = samples < LEAST_SAMPLES;
    return pattern;
}

static void look_for_idling(Inquiry *inquiry, double work_share) {
    Mean idle = {0};
    Mean util = {0};
    for (guint g = 0; g < inquiry->gpus->len; g++) {
        const GArray *samples = g_array_index(inquiry->gpus, Gpu, g).samples;
        for (guint i = 0; i < samples->len; i++) {
            const GpuSample *sample = &g_array_index(samples, GpuSample, i);
            mean_add(&idle, sample_is_idle(sample), !isnan(sample->value[GPU_UTIL]));
            mean_add(&util, sample->value[GPU_UTIL], 1);
        }
    }
    bool dips = mean_of(idle) >= LEAST_IDLE_SHARE;
    double share = dips ? mean_of(idle) : mean_of(util) < LOW_UTIL ? 1 - mean_of(util) / 100 : 0;
    double unexplained = share - inquiry->lost_share - work_share;
    if (idle.weight < 3 || unexplained < (inquiry->lost_share > 0 ? 2 : 1) * LEAST_IDLE_SHARE)
        return;
    g_autoptr(GArray) throughout = g_array_new(FALSE, FALSE, sizeof(Window));
    Pattern *pattern =
        add_finding(inquiry, PATTERN_GPU_IDLE, unexplained, inquiry->gpu, throughout);
    pattern->figures.gpu_idle = mean_of(idle);
    pattern->figures.util = mean_of(util);
    pattern->figures.steadily_low = !dips;
    inquiry->explains_disk |= pattern->figures.disk_wait >= 0.3;
}

/* The others wait for the slowest card at every step. */
static bool look_for_straggler(const Inquiry *inquiry) {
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
    if (!slowest || slowest->samples->len < LEAST_SAMPLES || !(least <= LAGGING_CLOCK * usual))
        return false;
    g_autoptr(GArray) throughout = g_array_new(FALSE, FALSE, sizeof(Window));
    Pattern *pattern =
        add_finding(inquiry, PATTERN_STRAGGLER, 1 - least / usual, slowest, throughout);
    pattern->figures.clock_before = usual;
    pattern->figures.throttled = slowest->throttled;
    pattern->figures.count = inquiry->gpus->len;
    pattern->figures.by_gpu = true;
    return true;
}

/* Full memory alone is often only a framework's cache, and is a note. Falling power shows a spill.
 */
static void look_at_memory(const Inquiry *inquiry) {
    const Gpu *gpu = inquiry->gpu;
    double total = gpu_quantile(gpu, GPU_MEMORY_TOTAL, false, 0.5);
    Mean full = {0};
    Mean power[2] = {0};
    guint rises = 0;
    guint falls = 0;
    for (guint i = 0; i < gpu->samples->len; i++) {
        const GpuSample *sample = &g_array_index(gpu->samples, GpuSample, i);
        bool is_full = sample->value[GPU_MEMORY_USED] >= FULL_MEMORY * total;
        mean_add(&full, is_full, 1);
        mean_add(&power[is_full], sample->value[GPU_POWER], sample->value[GPU_UTIL] >= 90);
        rises += i > 0 && sample->value[GPU_MEMORY_USED] > sample[-1].value[GPU_MEMORY_USED];
        falls += i > 0 && sample->value[GPU_MEMORY_USED] < sample[-1].value[GPU_MEMORY_USED];
    }
    double expected_power = power[false].weight >= 3
                                ? mean_of(power[false])
                                : 0.7 * gpu_quantile(gpu, GPU_POWER_LIMIT, false, 0.5);
    bool spills = mean_of(power[true]) < 0.6 * expected_power;
    double low = gpu_quantile(gpu, GPU_MEMORY_USED, true, 0.1);
    bool leaks = rises >= 20 && falls < rises / 10 &&
                 gpu_quantile(gpu, GPU_MEMORY_USED, true, 0.95) >= LEAK_RISE * low;
    if (!leaks && !(mean_of(full) >= SERIOUS_SHARE))
        return;
    Pattern *pattern =
        add_finding(inquiry, PATTERN_GPU_MEMORY, spills ? mean_of(full) : NOTE_SHARE, gpu, NULL);
    pattern->figures.full_share = mean_of(full);
    if (!isnan(low))
        pattern->figures.memory_before = low;
    pattern->figures.memory = gpu_quantile(gpu, GPU_MEMORY_USED, false, 0.98);
    pattern->figures.spills = spills;
    pattern->figures.growing = leaks;
}

static void look_at_disk(const Inquiry *inquiry) {
    Pattern *pattern = add_finding(inquiry, PATTERN_DISK_WAIT, NAN, NULL, NULL);
    pattern->share = pattern->figures.disk_wait;
    if (!(pattern->share >= NOTE_SHARE))
        g_ptr_array_remove(inquiry->patterns, pattern);
}

static void summarise(const Inquiry *inquiry, Figures *summary) {
    const Telemetry *telemetry = inquiry->run->telemetry;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_int_hash, g_int_equal);
    Mean util = {0};
    bool tells_clock = false;
    for (guint i = 0; i < telemetry->gpu->len; i++) {
        GpuSample *sample = &g_array_index(telemetry->gpu, GpuSample, i);
        g_hash_table_add(ids, &sample->gpu);
        mean_add(&util, sample->value[GPU_UTIL], 1);
        tells_clock |= !isnan(sample->value[GPU_CLOCK]) || sample->reasons != REASONS_UNKNOWN;
    }
    double read_peak = NAN;
    bool tells_wait = false;
    for (guint i = 0; i < telemetry->io->len; i++) {
        const float *value = g_array_index(telemetry->io, IoSample, i).value;
        read_peak = fmax(read_peak, value[IO_TASK_READ]);
        tells_wait |= !isnan(value[IO_WAIT]) || !isnan(value[IO_BUSY]);
    }
    summary->gpu_count = telemetry->gpu->len ? (double)g_hash_table_size(ids) : NAN;
    summary->gpu_samples = telemetry->gpu->len;
    summary->io_samples = telemetry->io->len;
    summary->util_mean = mean_of(util);
    summary->util_in_job = inquiry->gpu ? inquiry->gpu->util : NAN;
    summary->read_peak_bytes_per_s = read_peak;
    summary->gpu_timed =
        telemetry->gpu->len && !isnan(g_array_index(telemetry->gpu, GpuSample, 0).clock);
    summary->io_timed =
        telemetry->io->len && !isnan(g_array_index(telemetry->io, IoSample, 0).clock);
    summary->gpu_unused = util.weight > 0 && !inquiry->gpu;
    summary->has_gpu_clocks = tells_clock && inquiry->gpu;
    summary->has_disk_wait = tells_wait;
}

void detect_hardware(const Run *run, GPtrArray *patterns, double work_share, Figures *summary) {
    Inquiry inquiry = {.run = run, .patterns = patterns, .span = {INFINITY, -INFINITY}};
    const GArray *steps = run->timeline->steps;
    for (guint i = 0; (run->gpu_aligned || run->io_aligned) && i < steps->len; i++) {
        const Interval *interval = &g_array_index(steps, Interval, i);
        inquiry.span = (Window){fmin(inquiry.span.from, interval->clock - interval->seconds),
                                fmax(inquiry.span.to, interval->clock)};
    }
    g_autoptr(GArray) gpus = inquiry.gpus =
        gpus_in_use(run->telemetry, run->gpu_aligned ? &inquiry.span : NULL);
    inquiry.gpu = gpus_most_telling(gpus);
    summarise(&inquiry, summary);
    for (guint p = 0; p < patterns->len; p++)
        support(&inquiry, patterns->pdata[p]);
    if (inquiry.gpu) {
        look_for_idling(&inquiry, work_share);
        bool explained =
            inquiry.explains_throttle ||
            (!patterns_find(patterns, PATTERN_STRAGGLER) && look_for_straggler(&inquiry));
        if (!explained && inquiry.gpu->throttled >= LEAST_THROTTLED_SHARE)
            add_finding(&inquiry, PATTERN_GPU_THROTTLE, inquiry.gpu->throttled, inquiry.gpu, NULL);
        if (!inquiry.explains_memory)
            look_at_memory(&inquiry);
    }
    if (!inquiry.explains_disk)
        look_at_disk(&inquiry);
}
