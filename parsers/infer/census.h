/* Sorts held records into kinds by their wording, without reading their numbers. */
#pragma once

#include "parsers/io/backlog.h"

/* Equal for lines that open with the same words, whatever their numbers, units and dates. */
uint64_t wording_of(Span line);

typedef struct {
    uint64_t wording;
    guint count;
    guint first, last; /* places in the backlog */
} Kind;

typedef struct {
    const Backlog *backlog;
    GPtrArray *kinds; /* of Kind, in order of appearance */
    GHashTable *by_wording;
    GArray *next; /* of guint: for each record, the next of its kind */
} Census;

/* The backlog must outlive it. */
Census *census_new(const Backlog *backlog);
void census_free(Census *census);

/* Takes in the records that the backlog has gained. */
void census_update(Census *census);

/* Appends the places of a kind's records to `rows` (of guint). */
void census_rows(const Census *census, const Kind *kind, GArray *rows);

/* A line from well inside the kind, as the first is often odd. */
Span census_example(const Census *census, const Kind *kind);
