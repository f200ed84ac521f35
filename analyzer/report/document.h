/* Fills the templates from the report tree. The result is Markdown, which the text and HTML
 * writers each finish in their own way. */
#pragma once

#include "analyzer/report/tree.h"

/* How a writer draws. Each function returns Markdown to put in the chart's place; caller frees. */
typedef struct {
    void *state;
    /* `finding` is NULL for a run with none. `leads` is true for the run's first chart. */
    char *(*chart)(void *state, Report *report, int64_t id, const json_t *run,
                   const json_t *finding, bool leads);
    char *(*comparison_chart)(void *state, Report *report);
    glong most_characters; /* 0 for no limit */
    bool wraps;            /* quoted lines and paths are fitted to a terminal */
} Medium;

/* Laid out by layout_markdown. Caller frees. */
char *document_write(Report *report, const Medium *medium);
