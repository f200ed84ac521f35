/* PCRE2 over bytes, with bounded backtracking. A Regex may be shared by threads; a Matcher not. */
#pragma once

#include "parsers/text/sieve.h"

typedef struct Regex Regex;
typedef struct Matcher Matcher;

/* Expands the shorthands {count}, {number} and {duration}. NULL and `error` if it is broken. */
Regex *regex_new(const char *pattern, GError **error);
void regex_free(Regex *regex);

/* Named groups, by position. The name is borrowed from the Regex. */
unsigned regex_name_count(const Regex *regex);
const char *regex_name(const Regex *regex, unsigned position, unsigned *group);

/* False if it cannot match the line that the grams are of. */
bool regex_may_fit(const Regex *regex, const Grams *grams);

/* Replaces every match; `replacement` may use $1. Caller frees. */
char *regex_replace(const Regex *regex, const char *text, const char *replacement);

Matcher *matcher_new(void);
void matcher_free(Matcher *matcher);
bool matcher_find(Matcher *matcher, Regex *regex, Span text);

/* A group of the last match; `start` is NULL if it took no part. */
Span matcher_group(const Matcher *matcher, unsigned group);

/* How many searches were given up for backtracking too much. */
unsigned matcher_abandoned(const Matcher *matcher);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regex, regex_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)
