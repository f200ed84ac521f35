/* Asks the store about the runs of a report together. Each run's own findings stay as they are. */
#include "analyzer/report/across.h"

#include "analyzer/base/assets.h"

enum {
    SAME_PLACE = 2, /* steps: noise moves the edge that a detector finds this far */
    LEAST_RUNS = 3  /* two may meet by chance, or be copies of one log */
};

/* Of the runs with the pattern: among hundreds, a few meet at some step by chance. */
static const double LEAST_SHARE = 0.2;

GArray *across_worst_by_job(const Report *report, guint count) {
    json_auto_t *ids = report_ids_as_json(report->worst_first);
    return store_ids(report->request.store, asset_sql("report/grouped"), "ji", ids, (int64_t)count);
}

json_t *across_jobs(const Report *report) {
    json_auto_t *ids = report_ids_as_json(report->worst_first);
    return store_rows(report->request.store, asset_sql("report/jobs"), "j", ids);
}

json_t *across_recurrences(const Report *report) {
    json_auto_t *ids = report_ids_as_json(report->by_path);
    return store_rows(report->request.store, asset_sql("report/recurrences"), "jiid", ids,
                      (int64_t)SAME_PLACE, (int64_t)LEAST_RUNS, LEAST_SHARE);
}
