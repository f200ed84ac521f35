/* The parsers' front door: one file in, a timeline or telemetry out. Safe on several threads. */
#pragma once

#include "parsers/formats/catalog.h"
#include "parsers/model/telemetry.h"
#include "parsers/model/timeline.h"

typedef struct {
    const Catalog *catalog;
    const Format *pattern; /* --pattern, or NULL */
    Regex *bar;            /* --bar, or NULL */
    int steps_per_epoch;   /* 0 if not given */
} ReadOptions;

/* Exactly one of `timeline` and `telemetry` is set. */
typedef struct {
    Timeline *timeline;
    Telemetry *telemetry;
    GArray *facts;
    char *format;  /* a page's name, "inferred", or a telemetry tool's */
    char *assumed; /* what was inferred or guessed, or NULL */
    uint32_t records, records_used;
    RecordMode mode;
} Source;

Source *source_read(const char *path, const ReadOptions *options, GError **error);
void source_free(Source *source);

/* A quick look at the first lines. False, with `error`, for a file that is not text. */
bool source_peek(const char *path, bool *may_be_telemetry, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)
