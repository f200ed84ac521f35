/* The table of measures, as data. */
#include "parsers/model/measures.h"

#include <string.h>

const MeasureInfo *measure_info(Measure measure) {
#define AS_INFO(id, kind, name, unit) {ENTITY_##kind, name, unit},
    static const MeasureInfo table[] = {MEASURES(AS_INFO)};
    return &table[measure];
}

const char *entity_kind_name(EntityKind kind) {
#define AS_NAME(id, name) name,
    static const char *const names[] = {ENTITY_KINDS(AS_NAME)};
    return names[kind];
}

EntityKind entity_kind_named(const char *name) {
    EntityKind kind = 0;
    while (kind < ENTITY_KIND_COUNT && strcmp(entity_kind_name(kind), name) != 0)
        kind++;
    return kind;
}

Measure entity_kind_first_measure(EntityKind kind) {
    Measure measure = 0;
    while (measure < MEASURE_COUNT && measure_info(measure)->kind < kind)
        measure++;
    return measure;
}
