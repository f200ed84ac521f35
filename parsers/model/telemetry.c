#include "parsers/model/telemetry.h"

#include <math.h>

Telemetry *telemetry_new(void) {
    Telemetry *telemetry = g_new0(Telemetry, 1);
    telemetry->gpu = g_array_new(FALSE, FALSE, sizeof(GpuSample));
    telemetry->io = g_array_new(FALSE, FALSE, sizeof(IoSample));
    return telemetry;
}

void telemetry_free(Telemetry *telemetry) {
    if (telemetry) {
        g_array_unref(telemetry->gpu);
        g_array_unref(telemetry->io);
        g_free(telemetry);
    }
}

GpuSample gpu_sample_blank(void) {
    GpuSample sample = {.clock = NAN, .reasons = REASONS_UNKNOWN};
    for (GpuMeasure measure = 0; measure < GPU_MEASURES; measure++)
        sample.value[measure] = NAN;
    return sample;
}

IoSample io_sample_blank(void) {
    IoSample sample = {.clock = NAN};
    for (IoMeasure measure = 0; measure < IO_MEASURES; measure++)
        sample.value[measure] = NAN;
    return sample;
}

bool capture_note_time(Capture *capture, Span line, Stamp *stamp) {
    if (!stamp_find(line, stamp))
        return false;
    capture->now = clock_read(&capture->clock, stamp);
    return true;
}
