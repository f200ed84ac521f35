/* What every reader of telemetry keeps: a clock, and the entities that it has met. A reader's own
 * state opens with a Capture, so that these functions serve as its `start` and `free`. */
#pragma once

#include "parsers/io/reader.h"

typedef struct {
    const Intake *intake;
    Clock clock;
    double now;      /* the latest timestamp, or NAN */
    uint32_t number; /* of the latest row or poll */
    uint32_t lines_used;
    size_t samples;
    GPtrArray *entities;
    GHashTable *by_name;
} Capture;

/* `size` is that of the reader's state, the rest of which is zeroed. */
void *capture_new(const Intake *intake, size_t size);
void capture_free(void *capture);

/* The entity of that name, made if it is new. */
Entity *capture_entity(Capture *capture, EntityKind kind, Span name);
void capture_add(Capture *capture, EntityKind kind, Span name, const Sample *sample);
void capture_add_gpu(Capture *capture, double index, const Sample *sample);

/* Reads the line's timestamp into `now`, if it has one. */
bool capture_note_time(Capture *capture, Span line);

/* The same for a line with no other number on it, such as date(1) prints. */
bool capture_note_lone_time(Capture *capture, Span line);

/* A reader's answer on a record: counts it if it was the reader's own, and applies the limits. */
Uptake capture_answer(Capture *capture, bool is_own, GError **error);

/* Moves the entities that have samples into the source. `assumed` is a guess that the report must
 * state, or NULL. */
void capture_deliver(Capture *capture, const char *format, const char *assumed);
