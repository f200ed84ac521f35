/* A pattern is what was measured; the rules give it a cause. */
#pragma once

#include "analyzer/detect/figures.h"
#include "parsers/model/values.h"

#include <stdint.h>

typedef enum {
    PATTERN_PERIODIC,
    PATTERN_BOUNDARY,
    PATTERN_STALL,
    PATTERN_RAMP,
    PATTERN_SHIFT,
    PATTERN_DRIFT,
    PATTERN_DATA_WAIT,
    PATTERN_UNTIMED,
    PATTERN_STRAGGLER,
    PATTERN_GPU_IDLE,
    PATTERN_GPU_THROTTLE,
    PATTERN_GPU_MEMORY,
    PATTERN_DISK_WAIT,
    PATTERN_MESSAGE,
    PATTERN_HOT_SPOT,
    PATTERN_CPU_BOUND,
    PATTERN_HOST_MEMORY,
    PATTERN_KINDS
} PatternKind;

enum {
    TRAIT_SPIKY = 1,   /* its time lies in single intervals */
    TRAIT_LASTING = 2, /* it changes the pace for a stretch, which telemetry can show by itself */
    TRAIT_COSTLESS = 4 /* it is reported though it has no seconds */
};

typedef struct {
    const char *name; /* in reports, the store and rule pages */
    unsigned traits;
    const char *meaning;
} PatternInfo;

extern const PatternInfo PATTERN_TABLE[PATTERN_KINDS];

/* NULL if there is none. */
const PatternInfo *pattern_named(const char *name);

/* A stretch of the log's clock. */
typedef struct {
    double from, to;
} Window;

/* Whether the clock lies in one of them, which are in order. None stands for the whole run. */
bool windows_hold(const GArray *windows, double clock);

/* Whether any of them overlaps the stretch. */
bool windows_touch(const GArray *windows, Window stretch);

typedef struct {
    PatternKind kind;
    Figures figures;
    double share;      /* of the run, or of the samples; NAN until the ledger closes */
    double lost_share; /* of the wall time; NAN unless it is a part of the budget */
    bool from_log;     /* `first`, `last` and `focus` apply */
    guint first, last; /* the intervals that it spans */
    guint focus;       /* the one that shows it best */
    uint32_t record;   /* a line that announces it, or 0 */
    GArray *slow;      /* of Window: when it was at work; empty if throughout */
} Pattern;

/* Appends a pattern to `patterns`, which owns it. */
Pattern *pattern_add(GPtrArray *patterns, PatternKind kind);
GPtrArray *patterns_new(void);
Pattern *patterns_find(const GPtrArray *patterns, PatternKind kind);

/* Ties the pattern to the line of the log that tells of it. */
static inline void pattern_cite(Pattern *pattern, uint32_t record, uint32_t line) {
    pattern->record = record;
    pattern->figures.line = line;
}

static inline const char *pattern_name(const Pattern *pattern) {
    return PATTERN_TABLE[pattern->kind].name;
}

static inline bool pattern_is(const Pattern *pattern, unsigned trait) {
    return PATTERN_TABLE[pattern->kind].traits & trait;
}
