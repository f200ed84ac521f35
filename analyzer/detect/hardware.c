/* Gives each of the log's patterns its evidence, then looks for what they leave unexplained. */
#include "analyzer/detect/hardware.h"

#include "analyzer/detect/host_evidence.h"
#include "analyzer/detect/inquiry.h"
#include "parsers/model/values.h"

static const double LEAST_THROTTLED_SHARE = 0.03; /* the hardware bit blinks on at a clock change */

/* From these the rules blame a pattern on the throttle, the memory or the disk. */
static const double THROTTLED_WHILE_SLOW = 0.4;
static const double THROTTLED_RISE = 0.3;
static const double MEMORY_RISE = 1.05;
static const double DISK_HELD_SHARE = 0.3;

typedef struct {
    bool throttle, memory, disk;
} Explained;

static void support(Inquiry *inquiry, Pattern *pattern, Explained *explained) {
    const GPtrArray *entities = inquiry->run->entities;
    Figures *figures = &pattern->figures;
    bool gpus_aligned = entities_aligned(entities, ENTITY_GPU);
    bool lasts = pattern_is(pattern, TRAIT_LASTING);
    /* A starved loader works, and waits for its disk, between the spikes too. */
    const GArray *slow = pattern->kind == PATTERN_PERIODIC ? inquiry->throughout : pattern->slow;
    if (inquiry->gpu)
        evidence_from_gpu(figures, inquiry->gpu,
                          gpus_aligned ? slow
                          : lasts      ? NULL
                                       : inquiry->throughout);
    evidence_from_storage(figures, entities, inquiry->disk_span, inquiry->disk_span ? slow : NULL);
    figures->aligned = gpus_aligned || (!inquiry->gpu && inquiry->disk_span);
    if (!(pattern->share >= WARNING_SHARE))
        return;
    inquiry->lost_share += pattern->share;
    explained->throttle |= (lasts || pattern->kind == PATTERN_STRAGGLER) &&
                           figures->throttled >= THROTTLED_WHILE_SLOW &&
                           !(figures->throttled_before > figures->throttled - THROTTLED_RISE);
    explained->memory |= lasts && figures->memory > MEMORY_RISE * figures->memory_before;
    explained->disk |= figures->disk_wait >= DISK_HELD_SHARE;
}

static void look_at_gpus(const Inquiry *inquiry, Explained *explained) {
    const Pattern *idle = detect_gpu_idle(inquiry);
    explained->disk |= idle && idle->figures.disk_wait >= DISK_HELD_SHARE;
    bool lags = !explained->throttle && !patterns_find(inquiry->patterns, PATTERN_STRAGGLER) &&
                detect_gpu_straggler(inquiry);
    if (!lags && !explained->throttle && inquiry->gpu->throttled >= LEAST_THROTTLED_SHARE)
        inquiry_add(inquiry, PATTERN_GPU_THROTTLE, inquiry->gpu->throttled, inquiry->gpu, NULL);
    if (!explained->memory)
        detect_gpu_memory(inquiry);
}

static void look_at_disk(const Inquiry *inquiry) {
    Pattern *pattern = inquiry_add(inquiry, PATTERN_DISK_WAIT, NAN, NULL, NULL);
    pattern->share = pattern->figures.disk_wait;
    if (!(pattern->share >= NOTE_SHARE))
        g_ptr_array_remove(inquiry->patterns, pattern);
}

/* What it finds accounts for as much of an idle GPU. */
static void look_at_host(Inquiry *inquiry, Figures *summary) {
    guint known = inquiry->patterns->len;
    detect_host_memory(inquiry);
    detect_cpu_bound(inquiry);
    detect_in_stacks(inquiry, summary);
    for (guint p = known; p < inquiry->patterns->len; p++)
        inquiry->lost_share += fmax(((const Pattern *)inquiry->patterns->pdata[p])->share, 0);
}

static bool is_timed(const Entity *entity) {
    return entity && !isnan(entity_clock(entity, 0));
}

static void summarise(const Inquiry *inquiry, Figures *summary) {
    const GPtrArray *entities = inquiry->run->entities;
    Mean util = {0};
    for (guint e = 0; e < entities->len; e++) {
        const Entity *entity = entities->pdata[e];
        for (guint i = 0; i < entity_length(entity); i++) {
            mean_add(&util, entity_value(entity, GPU_UTIL, i), 1);
            summary->read_peak_bytes_per_s =
                fmax(summary->read_peak_bytes_per_s, entity_value(entity, STORAGE_TASK_READ, i));
        }
        if (entity->kind == ENTITY_GPU)
            summary->gpu_count = fmax(summary->gpu_count, 0) + 1;
        summary->has_gpu_clocks |=
            inquiry->gpu && (entity->tracks[GPU_CLOCK] || entity->tracks[GPU_REASONS]);
        summary->has_disk_wait |= entity->tracks[STORAGE_WAIT] || entity->tracks[STORAGE_BUSY];
    }
    summary->gpu_samples = entities_sample_count(entities, ENTITY_GPU);
    summary->io_samples = entities_sample_count(entities, ENTITY_STORAGE);
    summary->writing_share = storage_writing_share(entities);
    summary->util_mean = mean_of(util);
    summary->util_in_job = inquiry->gpu ? inquiry->gpu->util : NAN;
    summary->gpu_timed = is_timed(entities_first(entities, ENTITY_GPU));
    summary->io_timed = is_timed(entities_first(entities, ENTITY_STORAGE));
    summary->gpu_unused = util.weight > 0 && !inquiry->gpu;
}

static Window span_of_steps(const GArray *steps) {
    Window span = {INFINITY, -INFINITY};
    for (guint i = 0; i < steps->len; i++) {
        const Interval *interval = &g_array_index(steps, Interval, i);
        span = (Window){fmin(span.from, interval->clock - interval->seconds),
                        fmax(span.to, interval->clock)};
    }
    return span;
}

void detect_hardware(const Run *run, GPtrArray *patterns, double work_share, Figures *summary) {
    Window span = run->entities->len > 0 ? span_of_steps(run->timeline->steps) : (Window){0};
    g_autoptr(GArray) gpus =
        gpus_in_use(run->entities, entities_aligned(run->entities, ENTITY_GPU) ? &span : NULL);
    g_autoptr(GArray) throughout = g_array_new(FALSE, FALSE, sizeof(Window));
    Inquiry inquiry = {.run = run,
                       .patterns = patterns,
                       .gpus = gpus,
                       .gpu = gpus_most_telling(gpus),
                       .host = host_most_telling(run->entities, span),
                       .disk_span = entities_aligned(run->entities, ENTITY_STORAGE) ? &span : NULL,
                       .throughout = throughout,
                       .work_share = work_share};
    Explained explained = {0};
    summarise(&inquiry, summary);
    for (guint p = 0; p < patterns->len; p++) {
        support(&inquiry, patterns->pdata[p], &explained);
        evidence_from_host(patterns->pdata[p], &inquiry.host);
    }
    summarise_host(&inquiry.host, summary);
    look_at_host(&inquiry, summary);
    if (inquiry.gpu)
        look_at_gpus(&inquiry, &explained);
    else
        detect_gpu_unused(&inquiry);
    if (!explained.disk)
        look_at_disk(&inquiry);
}
