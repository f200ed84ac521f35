/* Starts a pattern that only the telemetry shows. */
#include "analyzer/detect/inquiry.h"

#include "analyzer/detect/host_evidence.h"

Pattern *inquiry_add(const Inquiry *inquiry, PatternKind kind, double share, const Gpu *gpu,
                     const GArray *slow) {
    const GPtrArray *entities = inquiry->run->entities;
    Pattern *pattern = pattern_add(inquiry->patterns, kind);
    pattern->share = share;
    if (gpu)
        evidence_from_gpu(&pattern->figures, gpu, slow);
    evidence_from_storage(&pattern->figures, entities, inquiry->disk_span, NULL);
    pattern->figures.count =
        gpu ? gpu_length(gpu) : entities_sample_count(entities, ENTITY_STORAGE);
    pattern->figures.tentative = pattern->figures.count < LEAST_SAMPLES;
    return pattern;
}

Pattern *inquiry_add_of_host(const Inquiry *inquiry, PatternKind kind) {
    const Entity *sampled = inquiry->host.job ? inquiry->host.job : inquiry->host.machine;
    Pattern *pattern = pattern_add(inquiry->patterns, kind);
    evidence_from_host(pattern, &inquiry->host);
    pattern->figures.count = sampled ? entity_length(sampled) : 0;
    pattern->figures.tentative = pattern->figures.count < LEAST_SAMPLES;
    int workers = facts_integer(inquiry->run->facts, "workers");
    pattern->figures.workers = workers >= 0 ? (double)workers : NAN;
    return pattern;
}

double inquiry_room(const Inquiry *inquiry) {
    const double busy = 80; /* percent: such a card sets the pace itself */
    double util = inquiry->gpu ? inquiry->gpu->util : NAN;
    return util >= busy ? 0 : fmin(1 - util / 100, 1);
}
