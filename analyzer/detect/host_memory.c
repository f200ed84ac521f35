/* A job that swaps throughout, or whose memory will soon be used up. */
#include "analyzer/detect/inquiry.h"

enum {
    PARTS = 4,         /* of the training; the memory must rise from each to the next */
    LEAST_RISE = 100,  /* MiB */
    RUNS_TO_FULL = 3,  /* it is near the limit if so many times its rise would reach that */
    LEAST_PER_PART = 5 /* samples */
};

static double swapping_share(const Host *host) {
    Mean share = {0};
    for (guint i = 0; i < entity_length(host->machine); i++)
        mean_add(&share, entity_value(host->machine, MACHINE_SWAP_IN, i) >= SWAPPING,
                 host_is_training(host, host->machine, i));
    return mean_of(share);
}

/* The first part holds the start-up, and a cache that fills levels off. */
static bool climbs(const Inquiry *inquiry, Figures *figures) {
    const Host *host = &inquiry->host;
    guint count = host->job && host->machine ? entity_length(host->job) : 0;
    if (count < PARTS * LEAST_PER_PART)
        return false;
    Mean parts[PARTS] = {0};
    for (guint i = 0; i < count; i++)
        mean_add(&parts[(uint64_t)i * PARTS / count], entity_value(host->job, JOB_MEMORY, i), 1);
    double early = mean_of(parts[2]) - mean_of(parts[1]);
    double late = mean_of(parts[3]) - mean_of(parts[2]);
    int cap = facts_integer(inquiry->run->facts, "memory_cap");
    double left =
        entity_value(host->machine, MACHINE_MEMORY_FREE, entity_length(host->machine) - 2);
    left = cap > 0 ? fmin(left, fmax(cap - mean_of(parts[3]), 0)) : left;
    if (!(early + late >= LEAST_RISE && early > late / 2 && late > early / 2 &&
          left <= RUNS_TO_FULL * PARTS * late))
        return false;
    figures->growing = true;
    figures->host_memory_before = mean_of(parts[1]);
    figures->host_memory = mean_of(parts[3]);
    figures->host_memory_left = left;
    return true;
}

static bool is_explained(const GPtrArray *patterns) {
    for (guint p = 0; p < patterns->len; p++) {
        const Pattern *other = patterns->pdata[p];
        const Figures *figures = &other->figures;
        if (other->share >= WARNING_SHARE && pattern_is(other, TRAIT_LASTING) &&
            (g_strcmp0(figures->host_limit, "swap") == 0 ||
             figures->host_memory > figures->host_memory_before + LEAST_RISE))
            return true;
    }
    return false;
}

void detect_host_memory(const Inquiry *inquiry) {
    if (!inquiry->host.machine || entity_length(inquiry->host.machine) < 2 ||
        is_explained(inquiry->patterns))
        return;
    Pattern *pattern = inquiry_add_of_host(inquiry, PATTERN_HOST_MEMORY);
    bool swaps = g_strcmp0(pattern->figures.host_limit, "swap") == 0;
    pattern->share = swaps ? swapping_share(&inquiry->host) : NAN;
    if (!climbs(inquiry, &pattern->figures) && !(pattern->share >= WARNING_SHARE))
        g_ptr_array_remove(inquiry->patterns, pattern);
}
