/* Keeps an entity's tracks the same length, and makes each only when it gets a value. */
#include "parsers/model/tracks.h"

Sample sample_blank(double clock, uint32_t number) {
    Sample sample = {.clock = clock, .number = number};
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        sample.value[measure] = NAN;
    return sample;
}

Entity *entity_new(EntityKind kind, const char *host, const char *name) {
    Entity *entity = g_new(Entity, 1);
    *entity = (Entity){.kind = kind,
                       .host = g_strdup(host),
                       .name = g_strdup(name),
                       .first = entity_kind_first_measure(kind),
                       .end = entity_kind_first_measure(kind + 1),
                       .clocks = g_array_new(FALSE, FALSE, sizeof(double)),
                       .numbers = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    return entity;
}

void entity_free(Entity *entity) {
    if (!entity)
        return;
    for (Measure measure = entity->first; measure < entity->end; measure++)
        g_clear_pointer(&entity->tracks[measure], g_array_unref);
    g_array_unref(entity->clocks);
    g_array_unref(entity->numbers);
    g_free(entity->host);
    g_free(entity->name);
    g_free(entity->label);
    g_free(entity);
}

void entity_set(Entity *entity, Measure measure, guint i, float value) {
    g_assert(measure >= entity->first && measure < entity->end && i < entity_length(entity));
    if (!entity->tracks[measure] && isnan(value))
        return;
    if (!entity->tracks[measure])
        entity->tracks[measure] = g_array_new(FALSE, FALSE, sizeof(float));
    GArray *track = entity->tracks[measure];
    while (track->len < entity_length(entity))
        g_array_append_vals(track, &(float){NAN}, 1);
    g_array_index(track, float, i) = value;
}

void entity_append(Entity *entity, const Sample *sample) {
    g_array_append_val(entity->clocks, sample->clock);
    g_array_append_val(entity->numbers, sample->number);
    for (Measure measure = entity->first; measure < entity->end; measure++)
        entity_set(entity, measure, entity_length(entity) - 1, sample->value[measure]);
}

Sample entity_sample(const Entity *entity, guint i) {
    Sample sample = sample_blank(entity_clock(entity, i), entity_number(entity, i));
    for (Measure measure = entity->first; measure < entity->end; measure++)
        sample.value[measure] = entity_value(entity, measure, i);
    return sample;
}

void entity_drop_first_poll(Entity *entity) {
    guint dropped = 0;
    for (guint i = 0; i < entity_length(entity); i++)
        dropped += g_array_index(entity->numbers, uint32_t, i)-- == 1;
    g_array_remove_range(entity->clocks, 0, dropped);
    g_array_remove_range(entity->numbers, 0, dropped);
    for (Measure measure = entity->first; measure < entity->end; measure++) {
        if (entity->tracks[measure])
            g_array_remove_range(entity->tracks[measure], 0, dropped);
    }
}

GPtrArray *entities_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)entity_free);
}

guint entities_sample_count(const GPtrArray *entities, EntityKind kind) {
    guint count = 0;
    for (guint e = 0; e < entities->len; e++) {
        const Entity *entity = entities->pdata[e];
        count += entity->kind == kind ? entity_length(entity) : 0;
    }
    return count;
}

Entity *entities_first(const GPtrArray *entities, EntityKind kind) {
    for (guint e = 0; e < entities->len; e++) {
        if (((Entity *)entities->pdata[e])->kind == kind)
            return entities->pdata[e];
    }
    return NULL;
}

bool entities_aligned(const GPtrArray *entities, EntityKind kind) {
    for (guint e = 0; e < entities->len; e++) {
        const Entity *entity = entities->pdata[e];
        if (entity->kind == kind && !entity->aligned)
            return false;
    }
    return entities_first(entities, kind) != NULL;
}
