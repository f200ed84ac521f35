/* Trims, searches, splits and cleans spans. */
#include "parsers/text/span.h"

Span span_trim(Span span) {
    const char *start = span.start;
    const char *end = span_end(span);
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    return span_between(start, end);
}

bool span_is(Span span, const char *text) {
    return span.length == strlen(text) && g_ascii_strncasecmp(span.start, text, span.length) == 0;
}

bool span_opens_with(Span span, const char *text) {
    return span_is(span_head(span, strlen(text)), text);
}

bool spans_are_equal(Span a, Span b) {
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool span_contains(Span span, const char *text) {
    return span.length > 0 && memmem(span.start, span.length, text, strlen(text)) != NULL;
}

uint64_t span_letters_hash(Span span) {
    uint64_t hash = 14695981039346656037U; /* FNV-1a */
    for (size_t i = 0; i < span.length; i++) {
        if (is_letter(span.start[i]))
            hash = (hash ^ (uint8_t)span.start[i]) * 1099511628211U;
    }
    return hash;
}

char *span_to_text(Span span) {
    GString *text = g_string_sized_new(span.length);
    for (const char *at = span.start; at < span_end(span);) {
        gunichar c = g_utf8_get_char_validated(at, span_end(span) - at);
        if (g_unichar_validate(c)) {
            at = g_utf8_next_char(at);
        } else {
            c = (uint8_t)*at++;
        }
        GUnicodeType type = g_unichar_type(c);
        if (type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
            type == G_UNICODE_PARAGRAPH_SEPARATOR) {
            g_string_append_c(text, ' ');
        } else if (type != G_UNICODE_FORMAT && c != 0xFFFE && c != 0xFFFF) {
            g_string_append_unichar(text, c);
        }
    }
    return g_string_free(text, FALSE);
}

static Span unquote(Span cell) {
    cell = span_trim(cell);
    if (cell.length >= 2 && cell.start[0] == '"' && span_end(cell)[-1] == '"') {
        return span_trim((Span){cell.start + 1, cell.length - 2});
    }
    return cell;
}

size_t span_split(Span line, char separator, Span *cells, size_t most) {
    bool blanks = separator == ' ';
    const char *start = line.start;
    const char *end = span_end(line);
    bool quoted = false;
    size_t count = 0;
    for (const char *at = start; at <= end && count < most; at++) {
        if (at < end && *at == '"' && !blanks)
            quoted = !quoted;
        if (at == end || (!quoted && (*at == separator || (blanks && *at == '\t')))) {
            if (at > start || !blanks)
                cells[count++] = unquote(span_between(start, at));
            start = at + 1;
        }
    }
    return count;
}

bool span_next_line(Span *text, Span *line) {
    const char *end = text->length > 0 ? memchr(text->start, '\n', text->length) : NULL;
    *line = end ? span_between(text->start, end) : *text;
    line->length -= line->length > 0 && span_end(*line)[-1] == '\r';
    bool had_any = text->length > 0;
    *text = span_between(end ? end + 1 : span_end(*text), span_end(*text));
    return had_any;
}

Span span_head_words(Span span, size_t most) {
    if (span.length <= most)
        return span;
    while (most > 0 && !strchr(" \t,;", span.start[most]))
        most--;
    return span_head(span, most);
}
