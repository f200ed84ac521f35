/* What shows only across the runs of a report: jobs, and findings that recur. Callers free. */
#pragma once

#include "analyzer/report/tree.h"

/* The ids of the `count` worst runs, job by job. */
GArray *across_worst_by_job(const Report *report, guint count);

/* The jobs with several runs. Each has the `id` of its worst. */
json_t *across_jobs(const Report *report);

/* The steps at which several runs have the same finding. */
json_t *across_recurrences(const Report *report);
