/* Picks out the few fields that are needed. Arguments, e-mail and git remotes are never read. */
#include "parsers/trackers/wandb_record.h"

#include "parsers/trackers/wire.h"

/* The numbers of the fields, from wandb's wandb_internal.proto. */
enum {
    RECORD_HISTORY = 2,
    RECORD_OUTPUT = 4,
    RECORD_CONFIG = 5,
    RECORD_STATS = 7,
    RECORD_METRIC = 12,
    RECORD_OUTPUT_RAW = 13,
    RECORD_RUN = 17,
    RECORD_ENVIRONMENT = 26,
    LIST_ITEM = 1, /* of a history or a config */
    HISTORY_STEP = 2,
    STATS_TIME = 2,
    STATS_ITEM = 3,
    ITEM_KEY = 1,
    ITEM_NESTED_KEY = 2,
    ITEM_JSON = 16,
    OUTPUT_STREAM = 1,
    OUTPUT_TIME = 2,
    OUTPUT_TEXT = 3,
    METRIC_STEP_KEY = 4,
    RUN_ID = 1,
    RUN_ENTITY = 2,
    RUN_CONFIG = 4,
    RUN_NAME = 8,
    RUN_HOST = 13,
    ENVIRONMENT_USER = 13,
    ENVIRONMENT_GPU = 18,
};

typedef struct {
    Span parent, key; /* a nested key's first and last parts; else no parent */
    Span json;
} Item;

static bool next_item(Span *list, unsigned number, Item *item) {
    WireField entry = {0};
    while (entry.number != number) {
        if (!wire_next(list, &entry))
            return false;
    }
    *item = (Item){span_of(""), span_of(""), span_of("")};
    for (WireField field; wire_next(&entry.bytes, &field);) {
        if (field.number == ITEM_JSON)
            item->json = field.bytes;
        if (field.number == ITEM_NESTED_KEY && item->parent.length == 0)
            item->parent = item->key;
        if (field.number == ITEM_KEY || field.number == ITEM_NESTED_KEY)
            item->key = field.bytes;
    }
    return true;
}

/* False for JSON that is no number. Python's bare NaN is one. */
static bool number_in(Span json, double *value) {
    char text[40] = {0};
    char *end = NULL;
    memcpy(text, json.start, MIN(json.length, sizeof text - 1));
    *value = g_ascii_strtod(text, &end);
    return end > text;
}

static double time_in(Span message, unsigned number) {
    Span time = wire_find(message, number).bytes;
    return (double)wire_find(time, 1).bits + 1e-9 * (double)wire_find(time, 2).bits;
}

static void take_history(Board *board, Span history) {
    Point point = {.clock = NAN,
                   .step = (double)wire_find(wire_find(history, HISTORY_STEP).bytes, 1).bits};
    Item item;
    for (Span rest = history; next_item(&rest, LIST_ITEM, &item);) {
        if (span_is(item.key, "_timestamp") || span_is(item.key, "_step"))
            number_in(item.json, span_is(item.key, "_step") ? &point.step : &point.clock);
    }
    board->rows++;
    while (next_item(&history, LIST_ITEM, &item)) {
        if (span_is(item.key, "_type"))
            board_add(board, CURVE_MEDIA, span_of(""), item.parent, point);
        else if (item.json.length > 0 && item.json.start[0] == '{' &&
                 span_contains(item.json, "\"_type\""))
            board_add(board, CURVE_MEDIA, item.parent, item.key, point);
        else if (item.key.length > 0 && item.key.start[0] != '_' &&
                 number_in(item.json, &point.value))
            board_add(board, CURVE_SCALAR, item.parent, item.key, point);
    }
}

static void take_stats(Board *board, Span stats) {
    Point point = {.clock = time_in(stats, STATS_TIME)};
    for (Item item; next_item(&stats, STATS_ITEM, &item);) {
        if (number_in(item.json, &point.value))
            board_add(board, CURVE_GAUGE, span_of(""), item.key, point);
    }
}

static void take_config(Board *board, Span config) {
    for (Item item; next_item(&config, LIST_ITEM, &item);)
        board_set(board, item.key, item.json);
}

/* The names are kept so that a report can leave them out wherever they stand. */
static void take_run(Board *board, Span run) {
    if (!board->name)
        board_name(board, wire_find(run, RUN_ID).bytes);
    board_name(board, wire_find(run, RUN_NAME).bytes);
    board_set(board, span_of("host"), wire_find(run, RUN_HOST).bytes);
    board_set(board, span_of("logged in as"), wire_find(run, RUN_ENTITY).bytes);
    take_config(board, wire_find(run, RUN_CONFIG).bytes);
}

static void take_environment(Board *board, Span environment) {
    board_set(board, span_of("system user"), wire_find(environment, ENVIRONMENT_USER).bytes);
    board_set(board, span_of("gpu"), wire_find(environment, ENVIRONMENT_GPU).bytes);
}

void wandb_take_record(Board *board, Span record) {
    for (WireField field; wire_next(&record, &field);) {
        Span body = field.bytes;
        if (field.number == RECORD_HISTORY) {
            take_history(board, body);
        } else if (field.number == RECORD_OUTPUT || field.number == RECORD_OUTPUT_RAW) {
            board->console->is_batched = field.number == RECORD_OUTPUT;
            console_write(board->console, wire_find(body, OUTPUT_STREAM).bits != 0,
                          time_in(body, OUTPUT_TIME), wire_find(body, OUTPUT_TEXT).bytes);
        } else if (field.number == RECORD_STATS) {
            take_stats(board, body);
        } else if (field.number == RECORD_CONFIG) {
            take_config(board, body);
        } else if (field.number == RECORD_RUN) {
            take_run(board, body);
        } else if (field.number == RECORD_ENVIRONMENT) {
            take_environment(board, body);
        } else if (field.number == RECORD_METRIC && !board->step_key &&
                   wire_find(body, METRIC_STEP_KEY).bytes.length > 0) {
            board->step_key = span_to_text(wire_find(body, METRIC_STEP_KEY).bytes);
        }
    }
}
