/* Telemetry. A track is one measure of one entity over time: a card's use, a task's reads. An
 * entity's tracks share its clock. What was not measured is NAN, never 0. */
#pragma once

#include "parsers/model/measures.h"
#include "parsers/text/clock.h"

#include <math.h>

typedef struct {
    EntityKind kind;
    char *host;  /* empty while nothing tells machines apart */
    char *name;  /* among its host's of that kind: a card's index, a task's id, a device */
    char *label; /* a task's command; else NULL */
    ClockKind clock_kind;
    bool aligned;                  /* its clock has been put on the log's */
    Measure first, end;            /* its kind's measures */
    GArray *clocks;                /* of double; NAN where a sample has no time */
    GArray *numbers;               /* of uint32_t: each sample's row or poll in its file, from 1 */
    GArray *tracks[MEASURE_COUNT]; /* of float, as long as `clocks`; NULL if never measured */
} Entity;

/* All of an entity's measures at one moment. */
typedef struct {
    double clock;
    uint32_t number;
    float value[MEASURE_COUNT];
} Sample;

Sample sample_blank(double clock, uint32_t number);

Entity *entity_new(EntityKind kind, const char *host, const char *name);
void entity_free(Entity *entity);

void entity_append(Entity *entity, const Sample *sample);
Sample entity_sample(const Entity *entity, guint i);
void entity_set(Entity *entity, Measure measure, guint i, float value);

/* Forgets the first poll, and numbers the others from 1. */
void entity_drop_first_poll(Entity *entity);

static inline guint entity_length(const Entity *entity) {
    return entity->clocks->len;
}

static inline double entity_clock(const Entity *entity, guint i) {
    return g_array_index(entity->clocks, double, i);
}

static inline uint32_t entity_number(const Entity *entity, guint i) {
    return g_array_index(entity->numbers, uint32_t, i);
}

static inline float entity_value(const Entity *entity, Measure measure, guint i) {
    return entity->tracks[measure] ? g_array_index(entity->tracks[measure], float, i) : NAN;
}

/* An array of Entity, which owns them. */
GPtrArray *entities_new(void);

/* The samples of all the entities of a kind. */
guint entities_sample_count(const GPtrArray *entities, EntityKind kind);

/* The first of a kind, or NULL. */
Entity *entities_first(const GPtrArray *entities, EntityKind kind);

/* Whether there are any of the kind, and all are on the log's clock. */
bool entities_aligned(const GPtrArray *entities, EntityKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entity, entity_free)
