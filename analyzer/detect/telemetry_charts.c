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

/* `samples` are GpuSample or IoSample, which both open with their clock. `axis.steps` is NULL if
 * they are not lined up with the log: then x is their own seconds, or their number. */
static void chart_samples(GArray *charts, const char *name, GArray *samples, size_t value_offset,
                          Axis axis) {
    GArray *points = chart_add(charts, name, NULL);
    size_t size = g_array_get_element_size(samples);
    Bucket bucket = {0};
    double first_clock = NAN;
    double x = 0;
    for (guint i = 0; i < samples->len; i++) {
        double clock = 0;
        float value = 0;
        memcpy(&clock, samples->data + i * size, sizeof clock);
        memcpy(&value, samples->data + i * size + value_offset, sizeof value);
        first_clock = i == 0 ? clock : first_clock;
        double place = axis.steps           ? place_on(&axis, clock)
                       : isnan(first_clock) ? i
                                            : clock - first_clock;
        if (!isnan(place)) {
            bucket_add(&bucket, value, 1);
            x = fmax(x, place); /* a coarse clock jitters */
        }
        if (ends_bucket(i, samples->len, MOST_POINTS))
            bucket_flush(&bucket, points, x);
    }
    if (points->len < 2)
        g_array_remove_index(charts, charts->len - 1);
}

void telemetry_charts_add(GArray *charts, const Run *run, const GArray *steps,
                          const GArray *clocks) {
    g_autoptr(GArray) gpus = gpus_in_use(run->telemetry, NULL);
    const Gpu *gpu = gpus_most_telling(gpus);
    Axis axis = {run->gpu_aligned ? steps : NULL, clocks, 0};
    if (gpu) {
        chart_samples(charts, "gpu_util", gpu->samples, offsetof(GpuSample, value[GPU_UTIL]), axis);
        chart_samples(charts, "gpu_clock", gpu->samples, offsetof(GpuSample, value[GPU_CLOCK]),
                      axis);
        chart_samples(charts, "gpu_memory", gpu->samples,
                      offsetof(GpuSample, value[GPU_MEMORY_USED]), axis);
    }
    axis.steps = run->io_aligned ? steps : NULL;
    chart_samples(charts, "io_wait", run->telemetry->io, offsetof(IoSample, value[IO_WAIT]), axis);
    chart_samples(charts, "disk_busy", run->telemetry->io, offsetof(IoSample, value[IO_BUSY]),
                  axis);
}
