/* Text as a stream of records: its lines, and the frames that a progress bar draws within one.
 * Escape codes are removed and blank records skipped. Memory is bounded by the longest record. */
#pragma once

#include "parsers/text/span.h"

typedef struct {
    Span text;      /* valid only while the sink has it */
    int64_t offset; /* where it begins in the text */
    uint32_t index; /* from 1; the same for any encoding and line ends */
    uint32_t line;  /* as an editor counts */
    bool final;     /* a line end follows, so nothing was drawn over it */
    bool cut_short; /* the file ends inside it */
} Record;

/* All that is needed to take the stream up at a record. */
typedef struct {
    int64_t offset;
    uint32_t index, line;
} RecordPlace;

#define FIRST_RECORD ((RecordPlace){0, 1, 1})

/* `take` returns false to stop the stream, with `error` set if that is a failure. */
typedef struct {
    bool (*take)(void *state, const Record *record, GError **error);
    void *state;
} RecordSink;

typedef struct Records Records;

Records *records_new(RecordSink sink, RecordPlace first);
void records_free(Records *records);

/* Each returns false if the sink stopped it or a limit was passed. */
bool records_feed(Records *records, Span text, GError **error);
bool records_finish(Records *records, GError **error);

/* All three, for a text that is at hand. */
bool records_split(Span text, RecordSink sink, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_free)
