/* The table of patterns, and the list of those found in a run. */
#include "analyzer/detect/pattern.h"

const PatternInfo PATTERN_TABLE[PATTERN_KINDS] = {
    [PATTERN_PERIODIC] = {"periodic", TRAIT_SPIKY, "Slow steps that recur at a fixed distance"},
    [PATTERN_BOUNDARY] = {"boundary", TRAIT_SPIKY, "A wait as each epoch starts"},
    [PATTERN_STALL] = {"stall", TRAIT_SPIKY, "Long pauses that follow no rhythm"},
    [PATTERN_RAMP] = {"ramp", TRAIT_LASTING,
                      "Slowing through each epoch, with a recovery at the next"},
    [PATTERN_SHIFT] = {"shift", TRAIT_LASTING, "A change from one pace to another"},
    [PATTERN_DRIFT] = {"drift", TRAIT_LASTING, "A steady slowing through the run"},
    [PATTERN_DATA_WAIT] = {"data-wait", 0, "Much of each step is logged as waiting for data"},
    [PATTERN_UNTIMED] = {"untimed", 0, "Much of each step lies outside the log's own timer"},
    [PATTERN_STRAGGLER] = {"straggler", 0, "One rank or GPU holds the others up"},
    [PATTERN_GPU_IDLE] = {"gpu-idle", 0, "The GPU is often idle, or little used"},
    [PATTERN_GPU_THROTTLE] = {"gpu-throttle", 0, "The GPU's clock is held down"},
    [PATTERN_GPU_MEMORY] = {"gpu-memory", 0, "The GPU's memory is full, or climbs"},
    [PATTERN_DISK_WAIT] = {"disk-wait", 0, "Tasks wait for a disk"},
    [PATTERN_MESSAGE] = {"message", TRAIT_COSTLESS, "An error or warning in the log"},
    [PATTERN_HOT_SPOT] = {"hot-spot", 0,
                          "Sub-timers or stacks put much of each step outside the model"},
    [PATTERN_CPU_BOUND] = {"cpu-bound", 0, "The job waits for its CPUs, or its workers never rest"},
    [PATTERN_HOST_MEMORY] = {"host-memory", 0,
                             "The job swaps, or its memory climbs towards the limit"},
};

const PatternInfo *pattern_named(const char *name) {
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++) {
        if (g_str_equal(PATTERN_TABLE[kind].name, name))
            return &PATTERN_TABLE[kind];
    }
    return NULL;
}

static void pattern_free(gpointer data) {
    Pattern *pattern = data;
    g_array_unref(pattern->slow);
    g_free(pattern);
}

GPtrArray *patterns_new(void) {
    return g_ptr_array_new_with_free_func(pattern_free);
}

Pattern *pattern_add(GPtrArray *patterns, PatternKind kind) {
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){.kind = kind,
                         .figures = figures_unknown(),
                         .share = NAN,
                         .lost_share = NAN,
                         .slow = g_array_new(FALSE, FALSE, sizeof(Window))};
    g_ptr_array_add(patterns, pattern);
    return pattern;
}

Pattern *patterns_find(const GPtrArray *patterns, PatternKind kind) {
    for (guint i = 0; i < patterns->len; i++) {
        if (((Pattern *)patterns->pdata[i])->kind == kind)
            return patterns->pdata[i];
    }
    return NULL;
}

bool windows_touch(const GArray *windows, Window stretch) {
    guint low = 0;
    for (guint high = windows->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(windows, Window, middle).to < stretch.from) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return windows->len == 0 ||
           (low < windows->len && g_array_index(windows, Window, low).from <= stretch.to);
}

bool windows_hold(const GArray *windows, double clock) {
    return windows_touch(windows, (Window){clock, clock});
}
