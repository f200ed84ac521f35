/* What each template sees: the report tree, with the fields that only a document needs.
 * fields.md names them all. The caller frees each result. */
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

json_t *scope_of_run(Report *report, const Medium *medium, int64_t id);
json_t *scope_of_overview(Report *report, const Medium *medium);
json_t *scope_of_comparison(Report *report, const Medium *medium);

/* `left_out` counts the runs whose reports did not fit. */
json_t *scope_of_footer(const Report *report, const Medium *medium, guint left_out);
