/* Finds the samples that belong to the job, and says what state each shows. */
#include "analyzer/detect/gpus.h"

#include "parsers/model/values.h"

enum {
    LONG_IDLE_SAMPLES = 120, /* two minutes at the usual rate, and no validation idles it so long */
    LONG_IDLE_PART = 10,     /* nor for a tenth of the capture */
};

static const float BUSY_PERCENT = 50;
static const float IDLE_PERCENT = 10; /* a desktop alone stays below it */
static const float HOT_DEGREES = 80;  /* cards begin to hold back a little above it */
static const double SAGGING = 0.8;    /* of its full clock; a fault if the card is also hot */
static const double COLLAPSED = 0.5;  /* a fault whatever the reason */
static const double RELEASED = 0.1;   /* of its usual memory: the job has gone */
static const double FULL_CLOCK_QUANTILE = 0.9; /* past the brief boost at the start */
static const double BYSTANDER_SHARE = 0.2;     /* of the busiest card's work */

/* Of the rated maximum, which few cards hold: the least that a healthy one runs at. */
static const double LEAST_WHEN_CAPPED = 0.3;
static const double LEAST_WHEN_HOT = 0.6;
static const double LEAST_OTHERWISE = 0.4;

bool gpu_is_busy(const Gpu *gpu, guint i) {
    return gpu_value(gpu, GPU_UTIL, i) >= BUSY_PERCENT;
}

bool gpu_is_idle(const Gpu *gpu, guint i) {
    return gpu_value(gpu, GPU_UTIL, i) <= IDLE_PERCENT;
}

bool gpu_is_throttled(const Gpu *gpu, guint i) {
    bool told = !isnan(gpu_value(gpu, GPU_REASONS, i));
    bool hot = gpu_value(gpu, GPU_TEMPERATURE, i) >= HOT_DEGREES;
    if (!gpu_is_busy(gpu, i) && !(isnan(gpu_value(gpu, GPU_UTIL, i)) && (told || hot)))
        return false;
    double least = gpu_reasons(gpu, i) & REASON_POWER_CAP ? LEAST_WHEN_CAPPED
                   : hot                                  ? LEAST_WHEN_HOT
                                                          : LEAST_OTHERWISE;
    float clock = gpu_value(gpu, GPU_CLOCK, i);
    return gpu_reasons(gpu, i) & REASONS_AT_FAULT || clock < COLLAPSED * gpu->full_clock ||
           clock < least * gpu_value(gpu, GPU_CLOCK_MAX, i) ||
           (!told && hot && clock < SAGGING * gpu->full_clock);
}

double gpu_quantile(const Gpu *gpu, Measure measure, bool busy_only, double share) {
    g_autoptr(GArray) values = values_new();
    for (guint i = 0; gpu->card->tracks[measure] && i < gpu_length(gpu); i++) {
        if (!busy_only || gpu_is_busy(gpu, i) || isnan(gpu_value(gpu, GPU_UTIL, i)))
            values_add(values, gpu_value(gpu, measure, i));
    }
    return quantile_of(values, share);
}

/* An idle stretch lies between two jobs if the memory was given back, or, where memory is not
 * recorded, if it is very long. */
static bool is_between_jobs(const Gpu *gpu, guint from, guint to, double released) {
    float memory = gpu_value(gpu, GPU_MEMORY_USED, from + (to - from) / 2);
    return isnan(memory) ? to - from >= MAX(LONG_IDLE_SAMPLES, gpu_length(gpu) / LONG_IDLE_PART)
                         : memory < released;
}

static void trim_to_job(Gpu *gpu, bool within_log) {
    guint *all = (guint *)gpu->in_job->data;
    guint count = gpu_length(gpu);
    double released = RELEASED * gpu_quantile(gpu, GPU_MEMORY_USED, true, 0.5);
    guint kept = 0;
    for (guint from = 0, to = 0; from < count; from = to) {
        while (to < count && gpu_is_idle(gpu, to))
            to++;
        bool outside = to > from && (to - from == count ||
                                     (!within_log && (from == 0 || to == count ||
                                                      is_between_jobs(gpu, from, to, released))));
        to = MAX(to, from + 1);
        for (guint i = from; !outside && i < to; i++)
            all[kept++] = all[i];
    }
    g_array_set_size(gpu->in_job, kept);
}

static Gpu study(const Entity *card, const Window *span) {
    Gpu gpu = {.card = card, .in_job = g_array_new(FALSE, FALSE, sizeof(guint))};
    for (guint i = 0; i < entity_length(card); i++) {
        if (!span || (entity_clock(card, i) >= span->from && entity_clock(card, i) <= span->to))
            g_array_append_val(gpu.in_job, i);
    }
    trim_to_job(&gpu, span != NULL);
    gpu.full_clock = gpu_quantile(&gpu, GPU_CLOCK, true, FULL_CLOCK_QUANTILE);
    Mean util = {0};
    Mean throttled = {0};
    for (guint i = 0; i < gpu_length(&gpu); i++) {
        mean_add(&util, gpu_value(&gpu, GPU_UTIL, i), 1);
        mean_add(&throttled, gpu_is_throttled(&gpu, i), !gpu_is_idle(&gpu, i));
    }
    gpu.util = mean_of(util);
    gpu.throttled = throttled.weight > 0 ? mean_of(throttled) : 0;
    return gpu;
}

static void gpu_clear(gpointer gpu) {
    g_array_unref(((Gpu *)gpu)->in_job);
}

GArray *gpus_in_use(const GPtrArray *entities, const Window *span) {
    GArray *gpus = g_array_new(FALSE, FALSE, sizeof(Gpu));
    g_array_set_clear_func(gpus, gpu_clear);
    double most_work = 0;
    for (guint e = 0; e < entities->len; e++) {
        if (((const Entity *)entities->pdata[e])->kind != ENTITY_GPU)
            continue;
        Gpu gpu = study(entities->pdata[e], span);
        g_array_append_val(gpus, gpu);
        most_work = fmax(most_work, gpu.util * gpu_length(&gpu));
    }
    for (guint g = gpus->len; g-- > 0;) { /* a card that only draws the desktop is not the job's */
        const Gpu *gpu = &g_array_index(gpus, Gpu, g);
        if (gpu_length(gpu) == 0 || gpu->util * gpu_length(gpu) < BYSTANDER_SHARE * most_work)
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
