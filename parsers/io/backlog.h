/* Records held back until it is known how to read them, since no file is read twice. */
#pragma once

#include "parsers/io/records.h"

typedef struct {
    GArray *records;     /* of Record; each text ends with a NUL */
    GStringChunk *texts; /* they point into this */
    size_t bytes;        /* in all the texts */
} Backlog;

Backlog *backlog_new(void);
void backlog_free(Backlog *backlog);

/* Returns the copy, whose text lasts as long as the backlog. */
const Record *backlog_add(Backlog *backlog, const Record *record);

static inline guint backlog_length(const Backlog *backlog) {
    return backlog->records->len;
}

static inline const Record *backlog_at(const Backlog *backlog, guint i) {
    return &g_array_index(backlog->records, Record, i);
}

/* False if the sink stopped it. */
bool backlog_replay(const Backlog *backlog, RecordSink sink, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backlog, backlog_free)
