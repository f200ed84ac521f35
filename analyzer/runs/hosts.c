/* The tools do not name their machine. Two captures by one tool at one time must come from two, so
 * each is named after its file; captures that follow each other continue one machine's tracks. */
#include "analyzer/runs/hosts.h"

#include "analyzer/runs/names.h"

static bool are_simultaneous(const Found *a, const Found *b) {
    ClockSpan one = a->outline.clock;
    ClockSpan other = b->outline.clock;
    double shared = fmin(one.to, other.to) - fmax(one.from, other.from);
    return a != b && g_str_equal(a->source->format, b->source->format) && one.kind != CLOCK_NONE &&
           other.kind != CLOCK_NONE && shared >= fmin(one.to - one.from, other.to - other.from) / 2;
}

/* Caller frees. */
static char *host_of(const Found *file, const GPtrArray *files) {
    g_autofree char *stem = path_stem(file->path);
    const char *host = "";
    for (guint i = 0; i < files->len && host != file->path; i++) {
        const Found *other = files->pdata[i];
        g_autofree char *other_stem = path_stem(other->path);
        if (are_simultaneous(file, other))
            host = g_str_equal(stem, other_stem) ? file->path : stem;
    }
    return span_to_text(span_of(host));
}

static uint32_t last_number(const GPtrArray *entities, bool of_gpus) {
    uint32_t last = 0;
    for (guint e = 0; e < entities->len; e++) {
        const Entity *entity = entities->pdata[e];
        if ((entity->kind == ENTITY_GPU) == of_gpus)
            last = MAX(last, entity_number(entity, entity_length(entity) - 1));
    }
    return last;
}

static void absorb(Entity *entity, const Entity *later) {
    for (guint i = 0; i < entity_length(later); i++) {
        Sample sample = entity_sample(later, i);
        entity_append(entity, &sample);
    }
    entity->aligned &= later->aligned;
    entity->clock_kind = MAX(entity->clock_kind, later->clock_kind);
}

static void join_file(Run *run, GHashTable *known, const Found *file, const char *host,
                      Alignment alignment) {
    /* Numbers run on from file to file, as the store's views show them. */
    uint32_t before[2] = {last_number(run->entities, false), last_number(run->entities, true)};
    GPtrArray *entities = file->source->entities;
    for (guint e = 0; e < entities->len; e++) {
        Entity *entity = entities->pdata[e];
        entity->aligned = entity->clock_kind != CLOCK_NONE &&
                          (alignment.fit == FIT_OVERLAPS || alignment.fit == FIT_OTHER_ZONE);
        for (guint i = 0; i < entity_length(entity); i++) {
            g_array_index(entity->clocks, double, i) += entity->aligned ? alignment.shift : 0;
            g_array_index(entity->numbers, uint32_t, i) += before[entity->kind == ENTITY_GPU];
        }
        if (!*entity->host) {
            g_free(entity->host);
            entity->host = g_strdup(host);
        }
        g_autofree char *key =
            g_strdup_printf("%d %s %s", entity->kind, entity->name, entity->host);
        Entity *earlier = g_hash_table_lookup(known, key);
        if (earlier) {
            absorb(earlier, entity);
        } else {
            g_hash_table_insert(known, g_steal_pointer(&key), entity);
            g_ptr_array_add(run->entities, g_steal_pointer(&entities->pdata[e]));
        }
    }
}

void hosts_join(Run *run, const GPtrArray *files) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Found *first = files->pdata[0];
    for (guint i = 0; i < files->len; i++) {
        const Found *file = files->pdata[i];
        if (file->source->entities->len == 0)
            continue;
        Alignment alignment =
            run_has_steps(run)
                ? align_clocks(first->outline.clock, entities_span(file->source->entities))
                : (Alignment){FIT_UNKNOWN, 0, 0};
        g_autofree char *host = host_of(file, files);
        run->zone_shift = alignment.zone != 0 ? alignment.zone : run->zone_shift;
        join_file(run, known, file, host, alignment);
    }
}
