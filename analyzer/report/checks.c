/* Lists each check with the data that it needs and the findings that contradict it. */
#include "analyzer/report/checks.h"

#include "analyzer/report/fields.h"

#include <glib.h>

/* What a check needs before its silence means anything. */
enum {
    ENOUGH_MEASUREMENTS = 20, /* fewer cannot show a pattern against the noise */
    ENOUGH_PER_EPOCH = 4,     /* to tell an epoch's first step from its others */
    ENOUGH_SAMPLES = 8,       /* fewer may all fall between the GPU's idle moments */
    FINEST_STRIDE = 2,        /* lines further apart can miss every spike */
    BUSY_PERCENT = 80,        /* a GPU in use this much has little idle time to hide */
};

/* `causes` lists, between blanks, the patterns and causes that would contradict the check. */
typedef struct {
    const char *name;
    const char *causes;
    bool possible;
} Check;

static bool is_contradicted(const json_t *findings, const char *causes) {
    g_auto(GStrv) names = g_strsplit(causes, " ", -1);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (g_strv_contains((const char *const *)names, tree_text(finding, "pattern")) ||
            g_strv_contains((const char *const *)names, tree_text(finding, "cause")))
            return true;
    }
    return false;
}

void checks_add(json_t *run) {
    const json_t *figures = json_object_get(run, "figures");
    double measurements = tree_number(figures, "measurements");
    const char *doubt = tree_text(figures, "doubt");
    bool enough = measurements >= ENOUGH_MEASUREMENTS && g_strcmp0(doubt, "unused-lines") != 0;
    bool shows_spikes = enough && !doubt;
    /* A throughput leaves out whatever passes between the steps that it times. */
    bool shows_pauses = shows_spikes && !json_object_get(figures, "sampled") &&
                        !json_object_get(figures, "throughput");
    bool by_epoch = tree_number(figures, "epochs") >= 2 &&
                    measurements >= ENOUGH_PER_EPOCH * tree_number(figures, "epochs");
    bool has_gpu = tree_number(figures, "gpu_samples") >= ENOUGH_SAMPLES;
    const Check checks[] = {
        {"periodic", "periodic",
         shows_spikes && tree_number(figures, "stride") <= FINEST_STRIDE &&
             g_strcmp0(tree_text(run, "unit"), "step") == 0},
        {"slowdown", "shift drift ramp", enough},
        {"boundary", "boundary", shows_pauses && by_epoch},
        {"stall", "stall", shows_pauses},
        {"data-wait", "data-wait dataloader storage", json_object_get(figures, "has_data_time")},
        {"untimed", "untimed", json_object_get(figures, "timer_seconds")},
        {"gpu-idle", "gpu-idle", has_gpu && tree_number(figures, "util_in_job") >= BUSY_PERCENT},
        {"gpu-throttle", "gpu-throttle throttle",
         has_gpu && json_object_get(figures, "has_gpu_clocks")},
        {"disk-wait", "disk-wait storage disk-writes", json_object_get(figures, "has_disk_wait")},
    };
    json_t *lists[2] = {json_array(), json_array()};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        bool seen_but_low = g_str_equal(checks[i].name, "gpu-idle") && !checks[i].possible &&
                            !isnan(tree_number(figures, "util_mean"));
        if (!seen_but_low && !is_contradicted(json_object_get(run, "findings"), checks[i].causes))
            json_array_append_new(lists[checks[i].possible], json_string(checks[i].name));
    }
    json_object_set_new(run, "ruled_out", lists[true]);
    json_object_set_new(run, "unchecked", lists[false]);
}
