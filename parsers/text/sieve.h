/* Rules a pattern out for a line without running it: every match holds one of a few literal texts,
 * and the line lacks a piece of each. It never rules out a pattern that would match. */
#pragma once

#include "parsers/text/span.h"

enum {
    GRAM_BITS = 11
};

/* A Bloom filter of a line's runs of two and three bytes, whatever their case. */
typedef struct {
    uint64_t bits[(1 << GRAM_BITS) / 64];
} Grams;

/* Linear in the line, so it pays only where several patterns are tried. */
void grams_collect(Grams *grams, Span line);

typedef struct Sieve Sieve;

/* For a pattern that PCRE2 has accepted. NULL, which lets all lines pass, if it needs no literal.
 */
Sieve *sieve_new(const char *pattern);
void sieve_free(Sieve *sieve);

bool sieve_passes(const Sieve *sieve, const Grams *grams);
