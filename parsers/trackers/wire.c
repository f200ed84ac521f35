/* No length is believed beyond the bytes that are there, and nothing is allocated. */
#include "parsers/trackers/wire.h"

enum {
    VARINT = 0,
    FIXED_64 = 1,
    LENGTH_DELIMITED = 2,
    FIXED_32 = 5
};

static Span take(Span *message, uint64_t count) {
    Span taken = span_head(*message, (size_t)MIN(count, message->length));
    *message = span_between(span_end(taken), span_end(*message));
    return taken;
}

static bool take_varint(Span *message, uint64_t *value) {
    *value = 0;
    for (unsigned shift = 0; shift < 64 && message->length > 0; shift += 7) {
        uint8_t byte = (uint8_t)*take(message, 1).start;
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

uint64_t wire_fixed(const char *bytes, size_t count) {
    uint64_t value = 0;
    while (count-- > 0)
        value = value << 8 | (uint8_t)bytes[count];
    return value;
}

bool wire_next(Span *message, WireField *field) {
    uint64_t key = 0;
    if (!take_varint(message, &key))
        return false;
    *field = (WireField){.number = (unsigned)(key >> 3), .bytes = span_of("")};
    unsigned type = key & 7;
    if (type == FIXED_64 || type == FIXED_32) {
        size_t width = type == FIXED_64 ? 8 : 4;
        Span bytes = take(message, width);
        field->bits = wire_fixed(bytes.start, bytes.length);
        return bytes.length == width;
    }
    if ((type != VARINT && type != LENGTH_DELIMITED) || !take_varint(message, &field->bits))
        return false;
    if (type == LENGTH_DELIMITED)
        field->bytes = take(message, field->bits);
    return true;
}

WireField wire_find(Span message, unsigned number) {
    WireField found = {.bytes = span_of("")};
    for (WireField field; wire_next(&message, &field);)
        found = field.number == number ? field : found;
    return found;
}

double wire_double(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float wire_float(uint64_t bits) {
    uint32_t low = (uint32_t)bits;
    float value = 0;
    memcpy(&value, &low, sizeof value);
    return value;
}
