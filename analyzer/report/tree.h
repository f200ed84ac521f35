/* The report tree: what the store holds about the runs, as JSON that every writer works from.
 * docs/reports.md lists the fields. All text in it is valid UTF-8 and already redacted. */
#pragma once

#include "analyzer/report/fields.h"
#include "analyzer/report/redact.h"
#include "analyzer/report/templates.h"
#include "analyzer/store/store.h"

typedef struct {
    Store *store;
    const Templates *templates;
    const Catalog *catalog; /* for its lists of names */
    const GArray *ids;      /* of int64_t */
    const json_t *skipped;
    json_int_t passed_over;
    bool compares; /* the two ids are before and after */
    bool full;
    bool redacts;
    bool brief; /* a document has a few lines for each run, in place of its report */
    bool bare;  /* and no footer */
} ReportRequest;

typedef struct {
    ReportRequest request;
    GArray *by_path, *worst_first; /* of int64_t, each run once; a comparison keeps its order */
    json_t *skipped;
    Redactor *redactor; /* NULL with --no-redact */
    json_t *clashes;    /* what run_name.c has worked out so far */
    json_t *namesakes;  /* the ids of the runs that have each redacted path */
} Report;

/* What the request points to must outlive the report. */
Report *report_new(const ReportRequest *request);
void report_free(Report *report);

/* Trees are built on demand, since most runs of a large batch are never shown in full. */
json_t *report_run(Report *report, int64_t id);

/* Counts and sums over all the runs. */
json_t *report_totals(Report *report);

/* Of int64_t, for json_each. Caller frees. */
json_t *report_ids_as_json(const GArray *ids);

static inline int64_t report_id(const GArray *order, guint i) {
    return g_array_index(order, int64_t, i);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)
