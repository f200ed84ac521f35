/* Turns a diagnosis's totals into shares, and its paces into throughputs. */
#include "analyzer/detect/withhold.h"

/* Whether its x is the training time so far. */
static bool follows_the_run(const Chart *chart, const GPtrArray *entities) {
    EntityKind kind = g_str_has_prefix(chart->name, "gpu") ? ENTITY_GPU : ENTITY_STORAGE;
    return g_str_equal(chart->name, "steps") ||
           (!chart->of_pace && entities_aligned(entities, kind));
}

static void withhold_totals(const Run *run, Diagnosis *diagnosis) {
    const GArray *steps = g_array_index(diagnosis->charts, Chart, 0).points;
    double length = g_array_index(steps, Point, steps->len - 1).x;
    diagnosis->summary.wall_seconds = diagnosis->summary.epoch_seconds = NAN;
    for (BudgetPart part = 0; part < PART_COUNT; part++)
        diagnosis->budget[part].seconds = diagnosis->budget[part].error = NAN;
    for (guint p = 0; p < diagnosis->patterns->len; p++) {
        Figures *figures = &((Pattern *)diagnosis->patterns->pdata[p])->figures;
        figures->from_share = figures->from_seconds / length;
        figures->to_share = figures->to_seconds / length;
        figures->from_seconds = figures->to_seconds = NAN;
        figures->lost_seconds = figures->lost_error = figures->attempt_seconds = NAN;
    }
    for (guint c = 0; c < diagnosis->charts->len; c++) {
        const Chart *chart = &g_array_index(diagnosis->charts, Chart, c);
        guint count = follows_the_run(chart, run->entities) ? chart->points->len : 0;
        for (guint i = 0; i < count; i++)
            g_array_index(chart->points, Point, i).x /= length;
    }
}

/* Reports write it as it is, so it must be no markup. */
static const char *plain_unit(const char *unit) {
    return unit && g_regex_match_simple("^[A-Za-z]+(?:[ /][A-Za-z]+)*\\z", unit, 0, 0) ? unit
                                                                                       : "items/s";
}

static void turn_into_throughputs(const Timeline *timeline, Diagnosis *diagnosis) {
    Figures *summary = &diagnosis->summary;
    summary->throughput_unit = plain_unit(timeline->throughput_unit);
    summary->throughput = 1 / summary->median_seconds;
    summary->mean_throughput = 1 / summary->mean_seconds;
    summary->throughput_error = summary->mean_error / pow(summary->mean_seconds, 2);
    summary->median_seconds = summary->step_seconds = NAN;
    summary->mean_seconds = summary->mean_error = NAN;
    summary->fast_seconds = summary->slow_seconds = NAN;
    for (guint p = 0; p < diagnosis->patterns->len; p++) {
        Figures *figures = &((Pattern *)diagnosis->patterns->pdata[p])->figures;
        double slow_pace = isnan(figures->slow_pace) ? figures->healthy_pace + figures->wait_seconds
                                                     : figures->slow_pace;
        figures->healthy_throughput = 1 / figures->healthy_pace;
        figures->slow_throughput = 1 / slow_pace;
        figures->healthy_pace = figures->slow_pace = figures->wait_seconds = NAN;
    }
    for (guint s = 0; s < diagnosis->stretches->len; s++)
        g_array_index(diagnosis->stretches, Stretch, s).pace = NAN;
    for (guint c = 0; c < diagnosis->charts->len; c++) {
        const Chart *chart = &g_array_index(diagnosis->charts, Chart, c);
        for (guint i = 0; chart->of_pace && i < chart->points->len; i++) {
            Point *point = &g_array_index(chart->points, Point, i);
            *point = (Point){point->x, 1 / point->mean, 1 / point->peak};
        }
    }
}

void withhold_unsupported(const Run *run, Diagnosis *diagnosis) {
    bool by_throughput = run->timeline->basis == BASIS_THROUGHPUT;
    if (by_throughput || run->timeline->totals_unsure)
        withhold_totals(run, diagnosis);
    if (by_throughput)
        turn_into_throughputs(run->timeline, diagnosis);
}
