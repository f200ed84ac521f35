/* Turns the command line's paths into a list of files, and holds what is learnt about each. */
#pragma once

#include "analyzer/runs/align.h"
#include "parsers/source.h"

typedef enum {
    FILE_UNREAD,
    FILE_LOG,
    FILE_TELEMETRY
} FileKind;

/* All that grouping needs to know of a file. */
typedef struct {
    FileKind kind;
    ClockSpan clock;
    int32_t first_step, last_step;
} Outline;

typedef struct {
    char *path;   /* as the user gave it */
    char *origin; /* absolute */
    char *file;   /* where to read it: a pipe is copied to a temporary file */
    bool spooled;
    bool in_folder; /* found, not named */
    int64_t modified;
    int64_t bytes; /* on the disk */
    uint64_t device, inode;
    Identity identity; /* only for a lasting store */
    bool recalled;     /* the store knew the outline */
    Outline outline;
    Source *source; /* what was read, until a run takes it */
    GError *error;  /* why it cannot be used */
} Found;

/* Of Found, sorted by path, each file once. A path that cannot be read has its `error` set, as
 * has a file in a folder whose name shows that it is no log. Freeing the array deletes the
 * temporary files. */
GPtrArray *discover(char **paths, const Catalog *catalog);
