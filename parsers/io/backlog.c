/* Copies records into large blocks, so that holding one costs little more than its bytes. */
#include "parsers/io/backlog.h"

enum {
    CHUNK_BYTES = 32 << 10
};

Backlog *backlog_new(void) {
    Backlog *backlog = g_new(Backlog, 1);
    *backlog =
        (Backlog){g_array_new(FALSE, FALSE, sizeof(Record)), g_string_chunk_new(CHUNK_BYTES), 0};
    return backlog;
}

void backlog_free(Backlog *backlog) {
    if (backlog) {
        g_array_unref(backlog->records);
        g_string_chunk_free(backlog->texts);
        g_free(backlog);
    }
}

const Record *backlog_add(Backlog *backlog, const Record *record) {
    Record copy = *record;
    copy.text.start =
        g_string_chunk_insert_len(backlog->texts, record->text.start, (gssize)record->text.length);
    g_array_append_val(backlog->records, copy);
    backlog->bytes += record->text.length;
    return backlog_at(backlog, backlog_length(backlog) - 1);
}

bool backlog_replay(const Backlog *backlog, RecordSink sink, GError **error) {
    for (guint i = 0; i < backlog_length(backlog); i++) {
        if (!sink.take(sink.state, backlog_at(backlog, i), error))
            return false;
    }
    return true;
}
