/* Decides which files make one run. docs/formats.md gives the rules. */
#pragma once

#include "analyzer/runs/found.h"

typedef struct {
    Found *file;
    const char *match; /* why it is in this run; NULL for the first */
} Member;

typedef struct {
    GArray *members; /* of Member; a log, if there is one, comes first */
} Plan;

static inline Found *plan_file(const Plan *plan, guint i) {
    return g_array_index(plan->members, Member, i).file;
}

/* Of Plan. Files with an error are left out. */
GArray *group_into_runs(const Catalog *catalog, const GPtrArray *files, bool one_run);

bool outlines_cover_same_steps(const Outline *a, const Outline *b);
