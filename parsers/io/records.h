/* A file as a stream of records: its lines, and the frames that a progress bar draws within one.
 * Escape codes are removed and blank records skipped. Memory is bounded by the longest record. */
#pragma once

#include "parsers/text/span.h"

typedef struct {
    Span text;      /* valid until the next record is read */
    uint32_t index; /* from 1; the same for any encoding and line ends */
    uint32_t line;  /* as an editor counts */
    bool final;     /* a line end follows, so nothing was drawn over it */
    bool cut_short; /* the file ends inside it */
} Record;

typedef enum {
    RECORDS_AS_WRITTEN,
    RECORDS_UNWRAPPED /* rejoins the lines of a wrapped paste */
} RecordMode;

typedef struct Records Records;

Records *records_open(const char *path, RecordMode mode, GError **error);
void records_close(Records *records);

/* False at the end, and on failure, which also sets `error`. */
bool records_next(Records *records, Record *record, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_close)
