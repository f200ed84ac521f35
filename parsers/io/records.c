/* Cuts text at line ends, carriage returns and backspaces, strips escape codes, and makes
 * no-break spaces plain. */
#include "parsers/io/records.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"

#define ESCAPE '\x1B'
#define NO_BREAK_SPACE "\xC2\xA0" /* forums pad their tables with it */
#define CURSOR_UP "\x1B[A"

enum {
    LOOKAHEAD = 2 /* the bytes after a record that tell a line end from a redrawing */
};

struct Records {
    RecordSink sink;
    GString *buffer;
    int64_t offset; /* of the buffer's start, in the text */
    size_t position;
    size_t wanted; /* bytes to hold before looking again; doubling keeps a long line linear */
    uint32_t index;
    uint32_t line;
};

Records *records_new(RecordSink sink, RecordPlace first) {
    Records *records = g_new(Records, 1);
    *records = (Records){sink, g_string_new(NULL), first.offset, 0, 0, first.index - 1, first.line};
    return records;
}

void records_free(Records *records) {
    if (records) {
        g_string_free(records->buffer, TRUE);
        g_free(records);
    }
}

/* Works in place and returns the new end. A cursor-up code means that a nested bar drew this. */
static char *strip_escapes(char *start, const char *end, bool *cursor_up) {
    char *kept = start;
    for (const char *at = start; at < end; at++) {
        if (*at == NO_BREAK_SPACE[0] && at + 1 < end && at[1] == NO_BREAK_SPACE[1]) {
            *kept++ = ' ';
            at++;
        } else if (*at != ESCAPE) {
            *kept++ = *at;
        } else if (++at < end && *at == '[') {
            for (at++; at < end && (*at < '@' || *at > '~');)
                at++;
            *cursor_up |= at < end && *at == 'A';
        } else if (at < end && *at == ']') {
            while (at < end && *at != '\a' && *at != '\\')
                at++;
        }
    }
    return kept;
}

static void skip_separators(Records *records) {
    const char *text = records->buffer->str;
    size_t at = records->position;
    for (; at < records->buffer->len; at++) {
        if (text[at] == '\n') {
            records->line++;
        } else if (text[at] != '\r' && text[at] != '\b' && text[at] != '\0') {
            break;
        }
    }
    records->position = at;
}

static char *find_separator(char *start, bool *has_escapes) {
    char *end = start + strcspn(start, "\n\r\b\x1B\xC2");
    *has_escapes = *end == ESCAPE || *end == NO_BREAK_SPACE[0];
    if (!*has_escapes)
        return end;
    size_t rest = strcspn(end, "\n\r\b");
    char *up = g_strstr_len(end, (gssize)rest, CURSOR_UP); /* what follows is on another line */
    return up ? up + strlen(CURSOR_UP) : end + rest;
}

static bool emit(Records *records, char *start, const char *end, bool has_escapes, GError **error) {
    int64_t offset = records->offset + (int64_t)records->position;
    records->position += (size_t)(end - start);
    bool cut_short = records->position == records->buffer->len;
    bool final = cut_short || end[0] == '\n' || (end[0] == '\r' && end[1] == '\n');
    bool cursor_up = false;
    Span text = span_between(start, has_escapes ? strip_escapes(start, end, &cursor_up) : end);
    if (span_trim(text).length == 0)
        return true;
    if (records->index == LIMIT_RECORDS) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "more than %d lines", LIMIT_RECORDS);
        return false;
    }
    Record record = {text, offset, ++records->index, records->line, final && !cursor_up, cut_short};
    return records->sink.take(records->sink.state, &record, error);
}

static bool emit_all(Records *records, bool at_end, GError **error) {
    for (;;) {
        skip_separators(records);
        bool has_escapes = false;
        char *start = records->buffer->str + records->position;
        const char *end = find_separator(start, &has_escapes);
        size_t held = records->buffer->len - records->position;
        if (end - start > LIMIT_LINE_BYTES) {
            g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "line %u is longer than %d MiB",
                        records->line, LIMIT_LINE_BYTES >> 20);
            return false;
        }
        if (held == 0 || (!at_end && (size_t)(end - start) + LOOKAHEAD >= held)) {
            records->wanted = 2 * held;
            return true;
        }
        if (!emit(records, start, end, has_escapes, error))
            return false;
    }
}

bool records_feed(Records *records, Span text, GError **error) {
    g_string_erase(records->buffer, 0, (gssize)records->position);
    records->offset += (int64_t)records->position;
    records->position = 0;
    g_string_append_len(records->buffer, text.start, (gssize)text.length);
    return records->buffer->len < records->wanted || emit_all(records, false, error);
}

bool records_finish(Records *records, GError **error) {
    return emit_all(records, true, error);
}

bool records_split(Span text, RecordSink sink, GError **error) {
    g_autoptr(Records) records = records_new(sink, FIRST_RECORD);
    return records_feed(records, text, error) && records_finish(records, error);
}
