/* Reads wandb-history.jsonl and wandb-events.jsonl, which W&B wrote before version 0.10. */
#include "parsers/text/json.h"
#include "parsers/trackers/line_parts.h"
#include "parsers/trackers/readers.h"

#define SYSTEM "system."

static bool sniff(Span head) {
    Span line;
    return span_next_line(&head, &line) && line.length > 0 && line.start[0] == '{' &&
           (span_contains(line, "\"_timestamp\"") || span_contains(line, "{\"" SYSTEM));
}

static void take_line(const Intake *intake, const Record *line) {
    json_auto_t *row = json_from_python(line->text, NULL);
    Point point = {.clock = json_number_value(json_object_get(row, "_timestamp")),
                   .step = json_number_value(json_object_get(row, "_step"))};
    intake->board->rows += json_object_get(row, "_step") != NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (row, key, value) {
        bool is_gauge = g_str_has_prefix(key, SYSTEM);
        point.value = json_number_value(value);
        if (json_is_number(value) && key[0] != '_')
            board_add(intake->board, is_gauge ? CURVE_GAUGE : CURVE_SCALAR, span_of(""),
                      span_of(is_gauge ? key + strlen(SYSTEM) : key), point);
    }
}

static void *start(const Intake *intake) {
    intake->board->tracker = TRACKER_WANDB;
    return line_part_start(intake, take_line);
}

const Reader wandb_lines_reader = {.name = "wandb-jsonl",
                                   .title = "A Weights & Biases run, before version 0.10",
                                   .needs_text = true,
                                   .sniff = sniff,
                                   .feed = line_part_feed,
                                   .start = start,
                                   .finish = line_part_finish,
                                   .free = line_part_free};
