/* A chart for each measure of the telemetry that a report draws. */
#include "analyzer/detect/telemetry_charts.h"

#include "analyzer/detect/chart_points.h"
#include "analyzer/detect/gpus.h"

/* Where telemetry lies on the steps' axis. */
typedef struct {
    const GArray *steps, *clocks;
    guint next;
} Axis;

static double place_on(Axis *axis, double clock) {
    const double *clocks = (const double *)axis->clocks->data;
    while (axis->next + 1 < axis->clocks->len && !(clocks[axis->next] >= clock))
        axis->next++;
    double x = g_array_index(axis->steps, Point, axis->next).x - (clocks[axis->next] - clock);
    return x >= (axis->next ? g_array_index(axis->steps, Point, axis->next - 1).x - 1 : 0) &&
                   clock <= clocks[axis->next]
               ? x
               : NAN;
}

/* Without `axis.steps`, x is its own seconds, or its samples' number. `which` (of guint) picks
 * the samples; NULL takes all. */
static void chart_track(GArray *charts, const char *name, const Entity *entity, Measure measure,
                        const GArray *which, Axis axis) {
    if (!entity->tracks[measure])
        return;
    GArray *points = chart_add(charts, name, NULL);
    guint count = which ? which->len : entity_length(entity);
    Bucket bucket = {0};
    double first_clock = NAN;
    double x = 0;
    for (guint n = 0; n < count; n++) {
        guint i = which ? g_array_index(which, guint, n) : n;
        double clock = entity_clock(entity, i);
        first_clock = n == 0 ? clock : first_clock;
        double place = axis.steps           ? place_on(&axis, clock)
                       : isnan(first_clock) ? n
                                            : clock - first_clock;
        if (!isnan(place)) {
            bucket_add(&bucket, entity_value(entity, measure, i), 1);
            x = fmax(x, place); /* a coarse clock jitters */
        }
        if (ends_bucket(n, count, MOST_POINTS))
            bucket_flush(&bucket, points, x);
    }
    if (points->len < 2)
        g_array_remove_index(charts, charts->len - 1);
}

void telemetry_charts_add(GArray *charts, const Run *run, const GArray *steps,
                          const GArray *clocks) {
    g_autoptr(GArray) gpus = gpus_in_use(run->entities, NULL);
    const Gpu *gpu = gpus_most_telling(gpus);
    Axis axis = {entities_aligned(run->entities, ENTITY_GPU) ? steps : NULL, clocks, 0};
    if (gpu) {
        chart_track(charts, "gpu_util", gpu->card, GPU_UTIL, gpu->in_job, axis);
        chart_track(charts, "gpu_clock", gpu->card, GPU_CLOCK, gpu->in_job, axis);
        chart_track(charts, "gpu_memory", gpu->card, GPU_MEMORY_USED, gpu->in_job, axis);
    }
    const Entity *storage = entities_first(run->entities, ENTITY_STORAGE);
    axis.steps = entities_aligned(run->entities, ENTITY_STORAGE) ? steps : NULL;
    if (storage) {
        chart_track(charts, "io_wait", storage, STORAGE_WAIT, NULL, axis);
        chart_track(charts, "disk_busy", storage, STORAGE_BUSY, NULL, axis);
    }
}
