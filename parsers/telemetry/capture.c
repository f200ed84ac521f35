/* The bookkeeping that the telemetry readers share. */
#include "parsers/telemetry/capture.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"

enum {
    LONGEST_NAME = 64,
    LONGEST_LONE_TIME = 40
};

void *capture_new(const Intake *intake, size_t size) {
    Capture *capture = g_malloc0(size);
    *capture = (Capture){.intake = intake,
                         .now = NAN,
                         .entities = entities_new(),
                         .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return capture;
}

void capture_free(void *capture) {
    g_hash_table_unref(((Capture *)capture)->by_name);
    g_ptr_array_unref(((Capture *)capture)->entities);
    g_free(capture);
}

Entity *capture_entity(Capture *capture, EntityKind kind, Span name) {
    char key[LONGEST_NAME + 2] = {(char)('A' + kind)};
    for (size_t i = 0; i < MIN(name.length, (size_t)LONGEST_NAME); i++)
        key[i + 1] = g_ascii_isprint(name.start[i]) ? name.start[i] : '?';
    Entity *entity = g_hash_table_lookup(capture->by_name, key);
    if (!entity) {
        entity = entity_new(kind, "", key + 1);
        g_ptr_array_add(capture->entities, entity);
        g_hash_table_insert(capture->by_name, g_strdup(key), entity);
    }
    return entity;
}

void capture_add(Capture *capture, EntityKind kind, Span name, const Sample *sample) {
    entity_append(capture_entity(capture, kind, name), sample);
    capture->samples++;
}

void capture_add_gpu(Capture *capture, double index, const Sample *sample) {
    char name[LONGEST_NAME];
    g_snprintf(name, sizeof name, "%d", (int)fmin(index, LIMIT_GPUS));
    capture_add(capture, ENTITY_GPU, span_of(name), sample);
}

bool capture_note_time(Capture *capture, Span line) {
    Stamp stamp;
    if (!stamp_find(line, &stamp))
        return false;
    capture->now = clock_read(&capture->clock, &stamp);
    return true;
}

bool capture_note_lone_time(Capture *capture, Span line) {
    Stamp stamp;
    if (line.length >= LONGEST_LONE_TIME || !stamp_find(line, &stamp))
        return false;
    capture->now = clock_read(&capture->clock, &stamp);
    for (const char *at = line.start; at < span_end(line); at++) {
        if (is_digit(*at) && (at < stamp.text.start || at >= span_end(stamp.text)))
            return false;
    }
    return true;
}

Uptake capture_answer(Capture *capture, bool is_own, GError **error) {
    capture->lines_used += is_own;
    if (capture->samples >= LIMIT_MEASUREMENTS) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "more than %d samples",
                    LIMIT_MEASUREMENTS);
        return RECORD_FAILED;
    }
    const Entity *newest =
        capture->entities->len ? capture->entities->pdata[capture->entities->len - 1] : NULL;
    if (newest && newest->kind == ENTITY_GPU &&
        number_in_cell(span_of(newest->name), COMMA_IS_DECIMAL) >= LIMIT_GPUS) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "more than %d GPUs", LIMIT_GPUS);
        return RECORD_FAILED;
    }
    return is_own ? RECORD_TAKEN : RECORD_PASSED;
}

/* By kind, and then as numbers sort. */
static int in_order(gconstpointer left, gconstpointer right) {
    const Entity *a = *(Entity *const *)left;
    const Entity *b = *(Entity *const *)right;
    int by_length = (int)strlen(a->name) - (int)strlen(b->name);
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
           : by_length        ? by_length
                              : strcmp(a->name, b->name);
}

void capture_deliver(Capture *capture, const char *format, const char *assumed) {
    Source *source = capture->intake->source;
    guint before = source->entities->len;
    g_ptr_array_sort(capture->entities, in_order);
    for (guint e = 0; e < capture->entities->len; e++) {
        Entity *entity = capture->entities->pdata[e];
        entity->clock_kind = capture->clock.kind;
        if (entity_length(entity) > 0)
            g_ptr_array_add(source->entities, g_steal_pointer(&capture->entities->pdata[e]));
    }
    if (source->entities->len > before) {
        source_name_format(source, format, assumed);
        source->records_used += capture->lines_used;
    }
}
