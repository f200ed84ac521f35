/* Whether a run has a GPU, how long it waits for data, and whether it got to its end.
 */
#include "analyzer/detect/setting.h"

#include "analyzer/detect/series.h"

enum {
    END_STRIDES = 2 /* a finished epoch's last line may be so many strides from its end */
};

static const double END_SHARE = 0.02; /* of an epoch: dropped batches, or a bar's last frames */

/* A log may name the CPU for one part of a job, so any sign of a GPU outweighs it. */
static bool is_cpu_only(const Run *run, const Figures *summary) {
    const Fact *device = facts_find(run->facts, "device");
    bool has_gpu =
        summary->gpu_samples > 0 ? !summary->gpu_unused : !!facts_find(run->facts, "gpu");
    return device && g_str_equal(device->value, "CPU") && !has_gpu;
}

/* A mean, since a starved loader leaves most steps without a wait. Warm-up is left out. */
static double data_share_of(const Timeline *timeline) {
    Mean share = {0};
    for (guint i = 0; i < timeline->steps->len; i++) {
        const Interval *interval = &g_array_index(timeline->steps, Interval, i);
        if (interval->seconds > 0 && !(interval->flags & STARTS_ATTEMPT))
            mean_add(&share, interval->data_seconds / interval->seconds, interval->seconds);
    }
    return mean_of(share) >= 0 && timeline->basis != BASIS_DATA_TIMER ? fmin(mean_of(share), 1)
                                                                      : NAN;
}

/* Only a length that the log states counts. */
static void note_ending(const Run *run, Figures *summary) {
    const Timeline *timeline = run->timeline;
    const Interval *last = &g_array_index(timeline->steps, Interval, timeline->steps->len - 1);
    bool in_epoch = timeline->unit == UNIT_STEP && last->epoch != NO_EPOCH;
    double left = timeline->steps_left > 0 ? timeline->steps_left
                  : in_epoch               ? timeline->epoch_length - last->epoch_step
                                           : 0;
    if (left > fmax(END_STRIDES * fmax(summary->stride, last->steps), END_SHARE * last->epoch_step))
        summary->steps_left = left;
    int epochs = facts_integer(run->facts, "epochs");
    /* A paste of a few lines is plainly a part. Epochs may be counted from 0. */
    if (summary->measurements >= FEW_INTERVALS && last->epoch != NO_EPOCH &&
        last->epoch < epochs - 1)
        summary->stops_in_epoch = last->epoch;
    summary->unfinished = !isnan(summary->steps_left) || !isnan(summary->stops_in_epoch);
}

void setting_note(const Run *run, Diagnosis *diagnosis) {
    Figures *summary = &diagnosis->summary;
    summary->cpu_only = is_cpu_only(run, summary);
    for (guint p = 0; p < diagnosis->patterns->len; p++)
        ((Pattern *)diagnosis->patterns->pdata[p])->figures.cpu_only = summary->cpu_only;
    if (run_has_steps(run)) {
        summary->data_wait_share = data_share_of(run->timeline);
        note_ending(run, summary);
    }
}
