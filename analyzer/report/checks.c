/* Lists each check with the data that it needs and the findings that contradict it. */
#include "analyzer/report/checks.h"

#include "analyzer/report/fields.h"
#include "rules/severity.h"

#include <glib.h>

/* What a check needs before its silence means anything. */
enum {
    ENOUGH_MEASUREMENTS = 20, /* fewer cannot show a pattern against the noise */
    ENOUGH_PER_EPOCH = 4,     /* to tell an epoch's first step from its others */
    ENOUGH_SAMPLES = 20,      /* fewer may all miss a state that holds 5% of the time */
    FINEST_STRIDE = 2,        /* lines further apart can miss every spike */
};

typedef enum {
    UNCHECKED,
    RULED_OUT,
    UNLISTED /* it cannot apply, or it was measured and is neither small nor a finding */
} Outcome;

/* `causes` lists, between blanks, the patterns and causes that would contradict the check. */
typedef struct {
    const char *name;
    const char *causes;
    Outcome outcome;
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

static Outcome ruled_out_if(bool would_be_seen) {
    return would_be_seen ? RULED_OUT : UNCHECKED;
}

/* For a loss that is measured outright. NAN if it was not. */
static Outcome by_share(double share, bool enough) {
    return share >= WARNING_SHARE ? UNLISTED : ruled_out_if(enough && !isnan(share));
}

static void add_checks(json_t *run, const Check *checks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *list = checks[i].outcome == RULED_OUT ? "ruled_out" : "unchecked";
        if (checks[i].outcome != UNLISTED &&
            !is_contradicted(json_object_get(run, "findings"), checks[i].causes))
            json_array_append_new(json_object_get(run, list), json_string(checks[i].name));
    }
}

static void check_the_log(json_t *run, const json_t *figures) {
    double measurements = tree_number(figures, "measurements");
    const char *doubt = tree_text(figures, "doubt");
    bool enough = measurements >= ENOUGH_MEASUREMENTS && !doubt;
    /* A throughput leaves out whatever passes between the steps that it times. */
    bool shows_pauses =
        enough && !json_object_get(figures, "sampled") && !json_object_get(figures, "throughput");
    bool shows_steps = enough && tree_number(figures, "stride") <= FINEST_STRIDE &&
                       g_strcmp0(tree_text(run, "unit"), "step") == 0;
    bool by_epoch = tree_number(figures, "epochs") >= 2 &&
                    measurements >= ENOUGH_PER_EPOCH * tree_number(figures, "epochs");
    double timed = tree_number(figures, "timer_seconds") / tree_number(figures, "mean_seconds");
    const Check checks[] = {
        {"periodic", "periodic",
         ruled_out_if(shows_steps && json_object_get(figures, "sees_spikes"))},
        {"slowdown", "shift drift ramp",
         ruled_out_if(enough && json_object_get(figures, "sees_slowing"))},
        {"boundary", "boundary",
         ruled_out_if(shows_pauses && by_epoch && json_object_get(figures, "sees_epoch_waits"))},
        {"stall", "stall", ruled_out_if(shows_pauses && json_object_get(figures, "sees_pauses"))},
        {"data-wait", "data-wait dataloader storage",
         by_share(tree_number(figures, "data_wait_share"), true)},
        {"untimed", "untimed", by_share(1 - timed, true)},
    };
    add_checks(run, checks, G_N_ELEMENTS(checks));
}

static void check_the_machine(json_t *run, const json_t *figures) {
    bool no_gpu = json_object_get(figures, "cpu_only") || json_object_get(figures, "gpu_unused");
    bool enough =
        tree_number(figures, "gpu_samples") / tree_number(figures, "gpu_count") >= ENOUGH_SAMPLES;
    const Check checks[] = {
        {"gpu-idle", "gpu-idle",
         no_gpu ? UNLISTED : by_share(1 - tree_number(figures, "util_in_job") / 100, enough)},
        {"gpu-throttle", "gpu-throttle throttle",
         no_gpu ? UNLISTED : ruled_out_if(enough && json_object_get(figures, "has_gpu_clocks"))},
        {"disk-wait", "disk-wait storage disk-writes",
         ruled_out_if(tree_number(figures, "io_samples") >= ENOUGH_SAMPLES &&
                      json_object_get(figures, "has_disk_wait"))},
        {"cpu-wait", "cpu-bound contention threads cpu-limit",
         json_object_get(figures, "cpu_wait")
             ? by_share(tree_number(figures, "cpu_wait"),
                        tree_number(figures, "host_samples") >= ENOUGH_SAMPLES)
             : UNLISTED},
    };
    add_checks(run, checks, G_N_ELEMENTS(checks));
}

void checks_add(json_t *run) {
    json_object_set_new(run, "ruled_out", json_array());
    json_object_set_new(run, "unchecked", json_array());
    check_the_log(run, json_object_get(run, "figures"));
    check_the_machine(run, json_object_get(run, "figures"));
}
