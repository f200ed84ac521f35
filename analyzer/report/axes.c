/* Chooses the units of a run's charts from its figures. */
#include "analyzer/report/axes.h"

Axes axes_of_run(const json_t *run) {
    const char *throughput = tree_text(json_object_get(run, "figures"), "throughput_unit");
    bool by_share = tree_number(run, "steps") > 0 && isnan(tree_number(run, "wall_seconds"));
    Axes axes = {by_share, throughput != NULL, by_share ? "percent" : "time",
                 throughput ? "amount" : "time", ""};
    g_snprintf(axes.measure, sizeof axes.measure, throughput ? "Throughput in %s" : "Time per %s",
               throughput ? throughput : tree_text(run, "unit"));
    return axes;
}

bool axes_of_comparison(Report *report, Axes *axes) {
    json_auto_t *before = report_run(report, report_id(report->by_path, 0));
    json_auto_t *after = report_run(report, report_id(report->by_path, 1));
    Axes other = axes_of_run(before);
    *axes = axes_of_run(after);
    return axes->by_share == other.by_share && g_str_equal(axes->measure, other.measure);
}
