/* A job that is short of CPU time throughout, so that no step stands out in its log. */
#include "analyzer/detect/inquiry.h"

static bool is_explained(const GPtrArray *patterns, const Pattern *own) {
    for (guint p = 0; p < patterns->len; p++) {
        const Pattern *other = patterns->pdata[p];
        bool shows_loader = other->kind == PATTERN_PERIODIC || other->kind == PATTERN_DATA_WAIT;
        if (other != own && other->share >= WARNING_SHARE && other->figures.host_limit &&
            (g_str_equal(own->figures.host_limit, "workers")
                 ? g_str_equal(other->figures.host_limit, "workers")
                 : pattern_is(other, TRAIT_LASTING) ||
                       (shows_loader && g_str_equal(other->figures.host_limit, "workers"))))
            return true;
    }
    return false;
}

void detect_cpu_bound(const Inquiry *inquiry) {
    if (!inquiry->host.job || entity_length(inquiry->host.job) < LEAST_SAMPLES)
        return;
    Pattern *pattern = inquiry_add_of_host(inquiry, PATTERN_CPU_BOUND);
    const Figures *figures = &pattern->figures;
    /* A trainer sleeps while it waits for a batch, and spins while it waits for its GPU. */
    pattern->share = g_strcmp0(figures->host_limit, "workers") == 0
                         ? 1 - fmin(figures->trainer_demand, 1) + fmax(figures->cpu_wait, 0)
                         : figures->cpu_wait;
    pattern->share = fmin(pattern->share, inquiry_room(inquiry));
    if (!figures->host_limit || g_str_equal(figures->host_limit, "swap") ||
        !(pattern->share >= WARNING_SHARE) || is_explained(inquiry->patterns, pattern))
        g_ptr_array_remove(inquiry->patterns, pattern);
}
