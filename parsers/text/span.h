/* Borrowed text: a pointer and a length, with no terminator and no owner. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
} Span;

static inline Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

static inline const char *span_end(Span span) {
    return span.start + span.length;
}

static inline Span span_between(const char *start, const char *end) {
    return (Span){start, (size_t)(end - start)};
}

static inline Span span_head(Span span, size_t most) {
    return (Span){span.start, MIN(span.length, most)};
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

Span span_trim(Span span);
/* Takes the next line off the front, without its end. False once nothing is left. */
bool span_next_line(Span *text, Span *line);

/* These two ignore case. */
bool span_is(Span span, const char *text);
bool span_opens_with(Span span, const char *text);

bool spans_are_equal(Span a, Span b);
bool span_contains(Span span, const char *text);

/* Equal for texts that differ only in numbers, spacing and punctuation. */
uint64_t span_letters_hash(Span span);

/* Valid UTF-8 with no control characters; other bytes are taken as Latin-1. Caller frees. */
char *span_to_text(Span span);

/* Splits at `separator` (' ' means any run of blanks), minding quotes. Returns the cell count. */
size_t span_split(Span line, char separator, Span *cells, size_t most);

/* As span_head, but a word is dropped rather than cut: half a secret is no longer recognised. */
Span span_head_words(Span span, size_t most);
