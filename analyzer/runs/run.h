/* One training job: its log, the telemetry that belongs to it, and where each came from. */
#pragma once

#include "parsers/io/input.h"
#include "parsers/model/facts.h"
#include "parsers/source.h"

typedef struct {
    char *path;   /* as the user gave it */
    char *origin; /* absolute, to know the same log when it has grown */
    char *file;   /* where to read it; NULL for a tracker's run, and in one loaded from the store */
    char *format;
    char *assumed;
    const char *role;  /* static or interned: "log", "rank", "telemetry" or "settings" */
    const char *match; /* likewise: why it is in this run */
    Identity identity;
    int64_t modified;
    uint32_t records, records_used;
} RunSource;

typedef struct {
    char *name;
    GArray *sources;     /* of RunSource; the log comes first */
    Timeline *timeline;  /* without steps, if there is only telemetry */
    GPtrArray *entities; /* of Entity */
    GArray *facts;
    GArray *quotes;         /* of Quote, by record */
    Transcript *transcript; /* of the first source; NULL in a run loaded from the store */
    double zone_shift;      /* seconds added to align the entities, whole days aside */
    bool trust_unknown;     /* it was stored before readings were graded */
} Run;

Run *run_new(const char *name);
void run_free(Run *run);

static inline bool run_has_steps(const Run *run) {
    return run->timeline->steps->len > 0;
}

/* Looks in the log for the given records (of uint32_t), which it sorts. */
void run_fetch_quotes(Run *run, GArray *wanted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
