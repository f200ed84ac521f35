/* Reads an event file's records. Of a long one only the head is kept, so images cost no memory. */
#include "parsers/trackers/board.h"
#include "parsers/trackers/crc.h"
#include "parsers/trackers/readers.h"
#include "parsers/trackers/wire.h"

enum {
    LENGTH_BYTES = 8,
    CHECKSUM_BYTES = 4,
    HEADER_BYTES = LENGTH_BYTES + CHECKSUM_BYTES,
    KEPT_BYTES = 64 << 10, /* Trainer's arguments take 6 KiB */
};

/* The numbers of the fields, from TensorBoard's event.proto, summary.proto and tensor.proto. */
enum {
    EVENT_WALL_TIME = 1,
    EVENT_STEP = 2,
    EVENT_SUMMARY = 5,
    SUMMARY_VALUE = 1,
    VALUE_TAG = 1,
    VALUE_SIMPLE = 2,
    VALUE_TENSOR = 8,
    TENSOR_TYPE = 1,
    TENSOR_SHAPE = 2,
    TENSOR_CONTENT = 4,
    TENSOR_FLOATS = 5,
    TENSOR_DOUBLES = 6,
    TENSOR_STRINGS = 8,
    TYPE_FLOAT = 1,
    TYPE_DOUBLE = 2,
};

typedef struct {
    Board *board;
    Span folder; /* within the run's */
    Crc crc;
    GString *held;    /* of the record: its header, and the head of the rest */
    uint64_t missing; /* bytes of the record, once its header is whole */
    int64_t offset;   /* of the record */
    bool is_lost;     /* a length was damaged, so no later record can be found */
} Events;

static bool checks_out(const Crc *crc, Span bytes) {
    uint32_t sum = crc_of(crc, bytes);
    return (sum >> 15 | sum << 17) + 0xA282EAD8U == wire_fixed(span_end(bytes), CHECKSUM_BYTES);
}

static bool sniff(Span head) {
    if (head.length < HEADER_BYTES || wire_fixed(head.start, LENGTH_BYTES) > KEPT_BYTES)
        return false;
    return span_contains(span_head(head, 64), "brain.Event:");
}

/* False for a histogram, a text or anything else with a shape. */
static bool scalar_of(Span value, double *scalar) {
    WireField simple = wire_find(value, VALUE_SIMPLE);
    Span tensor = wire_find(value, VALUE_TENSOR).bytes;
    uint64_t type = wire_find(tensor, TENSOR_TYPE).bits;
    *scalar = wire_float(simple.bits);
    if (simple.number || (type != TYPE_FLOAT && type != TYPE_DOUBLE) ||
        wire_find(tensor, TENSOR_SHAPE).bytes.length > 0)
        return simple.number;
    Span content = wire_find(tensor, TENSOR_CONTENT).bytes;
    if (content.length == 0)
        content = wire_find(tensor, type == TYPE_FLOAT ? TENSOR_FLOATS : TENSOR_DOUBLES).bytes;
    uint64_t bits = wire_fixed(content.start, MIN(content.length, sizeof bits));
    *scalar = type == TYPE_FLOAT ? wire_float(bits) : wire_double(bits);
    return true;
}

/* Trainer's arguments, which it writes as JSON with one a line. */
static void take_arguments(Board *board, Span value) {
    Span text = wire_find(wire_find(value, VALUE_TENSOR).bytes, TENSOR_STRINGS).bytes;
    for (Span line; span_next_line(&text, &line);)
        board_set(board, span_of(""), line);
}

/* `is_whole` if the checksum follows the event. It is tried only once something would be used. */
static void take_event(Events *events, Span event, bool is_whole) {
    Point point = {.clock = wire_double(wire_find(event, EVENT_WALL_TIME).bits),
                   .step = (double)(int64_t)wire_find(event, EVENT_STEP).bits};
    Span summary = wire_find(event, EVENT_SUMMARY).bytes;
    bool is_checked = false;
    for (WireField value; wire_next(&summary, &value);) {
        Span tag = wire_find(value.bytes, VALUE_TAG).bytes;
        bool is_scalar = scalar_of(value.bytes, &point.value);
        bool has_arguments = span_is(tag, "args/text_summary");
        if (value.number != SUMMARY_VALUE || (is_scalar && !is_whole))
            continue;
        if ((is_scalar || has_arguments) && is_whole && !is_checked &&
            !checks_out(&events->crc, event)) {
            board_note_damage(events->board, events->offset);
            return;
        }
        is_checked |= is_scalar;
        if (has_arguments)
            take_arguments(events->board, value.bytes);
        board_add(events->board, is_scalar ? CURVE_SCALAR : CURVE_MEDIA, events->folder, tag,
                  point);
    }
}

static void take_header(Events *events) {
    const uint64_t absurd = UINT64_C(1) << 40;
    uint64_t length = wire_fixed(events->held->str, LENGTH_BYTES);
    events->is_lost =
        length > absurd || !checks_out(&events->crc, (Span){events->held->str, LENGTH_BYTES});
    events->missing = length + CHECKSUM_BYTES;
    if (events->is_lost)
        board_note_damage(events->board, events->offset);
}

static void take_record(Events *events) {
    GString *held = events->held;
    uint64_t length = wire_fixed(held->str, LENGTH_BYTES);
    bool is_whole = held->len == HEADER_BYTES + length + CHECKSUM_BYTES;
    take_event(events, (Span){held->str + HEADER_BYTES, MIN(held->len - HEADER_BYTES, length)},
               is_whole);
    events->offset += (int64_t)(HEADER_BYTES + length + CHECKSUM_BYTES);
    g_string_truncate(held, 0);
}

static bool feed(void *state, Span bytes, GError **error) {
    Events *events = state;
    GString *held = events->held;
    while (bytes.length > 0 && !events->is_lost) {
        bool in_header = held->len < HEADER_BYTES;
        Span piece = span_head(bytes, in_header ? HEADER_BYTES - held->len : events->missing);
        bytes = span_between(span_end(piece), span_end(bytes));
        g_string_append_len(held, piece.start, (gssize)MIN(piece.length, KEPT_BYTES - held->len));
        if (in_header && held->len == HEADER_BYTES)
            take_header(events);
        else if (!in_header && (events->missing -= piece.length) == 0)
            take_record(events);
    }
    return board_has_room(events->board, error);
}

static void *start(const Intake *intake) {
    const char *slash = strrchr(intake->part, '/');
    Events *events = g_new(Events, 1);
    *events = (Events){.board = intake->board,
                       .folder = span_between(intake->part, slash ? slash : intake->part),
                       .held = g_string_new(NULL)};
    crc_init(&events->crc, CRC_CASTAGNOLI);
    intake->board->tracker = TRACKER_TENSORBOARD;
    intake->board->attempt++;
    return events;
}

static void events_free(void *state) {
    g_string_free(((Events *)state)->held, TRUE);
    g_free(state);
}

const Reader tensorboard_reader = {.name = "tensorboard",
                                   .title = "TensorBoard event files",
                                   .sniff = sniff,
                                   .feed = feed,
                                   .start = start,
                                   .free = events_free};
