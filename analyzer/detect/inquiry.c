/* Starts a pattern that only the telemetry shows. */
#include "analyzer/detect/inquiry.h"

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
