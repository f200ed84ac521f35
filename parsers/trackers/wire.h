/* Protobuf's wire format: just enough to walk a message's fields, with no schema. */
#pragma once

#include "parsers/text/span.h"

typedef struct {
    unsigned number;
    uint64_t bits; /* of a varint, or of a fixed width */
    Span bytes;    /* of a string or an inner message; clipped if the message is */
} WireField;

/* Takes the next field off the front. False at the end, and at anything malformed. */
bool wire_next(Span *message, WireField *field);

/* The last field of that number; all zeros if there is none, as protobuf omits zeros. */
WireField wire_find(Span message, unsigned number);

/* Little-endian, of up to eight bytes. */
uint64_t wire_fixed(const char *bytes, size_t count);

double wire_double(uint64_t bits);
float wire_float(uint64_t bits);
