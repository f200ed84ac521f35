/* Cuts the text into lines for the taker. */
#include "parsers/trackers/line_parts.h"

typedef struct {
    const Intake *intake;
    LineTaker take;
    Records *records;
} LinePart;

static bool hand_over(void *state, const Record *line, GError **error) {
    const LinePart *part = state;
    part->take(part->intake, line);
    return board_has_room(part->intake->board, error);
}

void *line_part_start(const Intake *intake, LineTaker take) {
    LinePart *part = g_new(LinePart, 1);
    *part = (LinePart){intake, take, records_new((RecordSink){hand_over, part}, FIRST_RECORD)};
    return part;
}

bool line_part_feed(void *state, Span text, GError **error) {
    return records_feed(((LinePart *)state)->records, text, error);
}

bool line_part_finish(void *state, GError **error) {
    return records_finish(((LinePart *)state)->records, error);
}

void line_part_free(void *state) {
    records_free(((LinePart *)state)->records);
    g_free(state);
}
