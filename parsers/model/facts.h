/* Settings that a file mentions, such as the worker count. The first mention of each stands,
 * and one that a line states outranks one that none does. */
#pragma once

#include "parsers/text/span.h"

typedef struct {
    const char *name; /* interned */
    char *value;
    uint32_t line; /* 0 if no line states it */
} Fact;

/* An array of Fact, which owns the values. */
GArray *facts_new(void);
void facts_add(GArray *facts, const char *name, Span value, uint32_t line);
void facts_merge(GArray *facts, const GArray *more);
const Fact *facts_find(const GArray *facts, const char *name);

/* -1 if it is unknown or no whole number. */
int facts_integer(const GArray *facts, const char *name);
