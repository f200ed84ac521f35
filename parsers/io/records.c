#include "parsers/io/records.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/io/decoder.h"
#include "parsers/io/unwrap.h"
#include "parsers/structured/notebook.h"

#define ESCAPE '\x1B'

struct Records {
    Decoder *decoder; /* NULL once all of the file is in `buffer` */
    GString *buffer;
    size_t position;
    uint32_t index;
    uint32_t line;
};

static bool refill(Records *records, GError **error) {
    Span text;
    if (!decoder_next(records->decoder, &text, error))
        return false;
    g_string_erase(records->buffer, 0, (gssize)records->position);
    g_string_append_len(records->buffer, text.start, (gssize)text.length);
    records->position = 0;
    if (text.length == 0)
        g_clear_pointer(&records->decoder, decoder_close);
    return true;
}

static bool rewrite_whole(Records *records, GString *(*rewrite)(const GString *, GError **),
                          GError **error) {
    while (records->decoder) {
        if (records->buffer->len > LIMIT_NOTEBOOK_BYTES) {
            g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "a notebook of more than %d MiB",
                        LIMIT_NOTEBOOK_BYTES >> 20);
            return false;
        }
        if (!refill(records, error))
            return false;
    }
    GString *rewritten = rewrite(records->buffer, error);
    if (!rewritten)
        return false;
    g_string_free(records->buffer, TRUE);
    records->buffer = rewritten;
    return true;
}

Records *records_open(const char *path, RecordMode mode, GError **error) {
    g_autoptr(Records) records = g_new0(Records, 1);
    records->buffer = g_string_new(NULL);
    records->line = 1;
    records->decoder = decoder_open(path, error);
    if (!records->decoder || !refill(records, error))
        return NULL;
    if (notebook_recognise(records->buffer) && !rewrite_whole(records, notebook_outputs, error))
        return NULL;
    if (mode == RECORDS_UNWRAPPED && !rewrite_whole(records, unwrap_lines, error))
        return NULL;
    return g_steal_pointer(&records);
}

void records_close(Records *records) {
    if (records) {
        decoder_close(records->decoder);
        g_string_free(records->buffer, TRUE);
        g_free(records);
    }
}

/* Works in place and returns the new end. A cursor-up code means that a nested bar drew this. */
static char *strip_escapes(char *start, const char *end, bool *cursor_up) {
    char *kept = start;
    for (const char *at = start; at < end; at++) {
        if (*at != ESCAPE) {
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
    char *end = start + strcspn(start, "\n\r\b\x1B");
    *has_escapes = *end == ESCAPE;
    return *has_escapes ? end + strcspn(end, "\n\r\b") : end;
}

/* Reads on until the buffer holds a whole record and the two bytes after it, or all that is left.
 */
static char *buffer_record(Records *records, bool *has_escapes, GError **error) {
    for (;;) {
        skip_separators(records);
        char *start = records->buffer->str + records->position;
        char *end = find_separator(start, has_escapes);
        size_t held = records->buffer->len - records->position;
        if (end - start > LIMIT_LINE_BYTES) {
            g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "line %u is longer than %d MiB",
                        records->line, LIMIT_LINE_BYTES >> 20);
            return NULL;
        }
        if (!records->decoder || (size_t)(end - start) + 2 < held)
            return end;
        do { /* doubling keeps the rescanning of a very long line linear */
            if (!refill(records, error))
                return NULL;
        } while (records->decoder && records->buffer->len < 2 * held);
    }
}

bool records_next(Records *records, Record *record, GError **error) {
    bool has_escapes = false;
    char *end = NULL;
    while ((end = buffer_record(records, &has_escapes, error))) {
        char *start = records->buffer->str + records->position;
        if (start == end)
            return false;
        records->position += (size_t)(end - start);
        bool cut_short = records->position == records->buffer->len;
        bool final = cut_short || end[0] == '\n' || (end[0] == '\r' && end[1] == '\n');
        bool cursor_up = false;
        Span text = span_between(start, has_escapes ? strip_escapes(start, end, &cursor_up) : end);
        if (span_trim(text).length == 0)
            continue;
        if (records->index == LIMIT_RECORDS) {
            g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "more than %d lines", LIMIT_RECORDS);
            return false;
        }
        *record = (Record){text, ++records->index, records->line, final && !cursor_up, cut_short};
        return true;
    }
    return false;
}
