/* One thing to read: a file, or the files that a tracker keeps of one run. */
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
    Tracker tracker;
    Unit unit;
    uint32_t measurements;
    double seconds; /* of its steps and evaluations */
} Outline;

typedef struct {
    char *path;   /* as the user gave it */
    char *origin; /* absolute; a tracker's folder ends in a slash */
    char *file; /* where to read it: a pipe or an archive's member is copied to a temporary file */
    GArray *parts; /* of Part, for a tracker's folder; else NULL */
    char *key;     /* the run's id, where the file is MLflow's database; else NULL */
    bool spooled;
    bool in_folder; /* found, not named */
    bool is_taken;  /* by a tracker's run, which stands for it */
    int64_t modified;
    int64_t bytes; /* on the disk */
    uint64_t device, inode;
    Identity identity; /* only for a lasting store */
    bool was_opened;
    bool recalled; /* the store knew the outline */
    Outline outline;
    Source *source; /* what was read, until a run takes it */
    GError *error;  /* why it cannot be used */
} Found;

/* An array of Found. Freeing it deletes their temporary files. */
GPtrArray *found_list_new(void);
Found *found_add(GPtrArray *list, const char *path, bool in_folder);

/* It is no input, for that reason, unless it has a reason already. */
void found_pass_over(Found *found, const char *reason);

/* Then its identity is the hash of that file. */
static inline bool found_is_one_file(const Found *found) {
    return !found->parts && !found->key;
}

/* Sets `source` or `error`, and with `identifies` the identity. */
void found_read(Found *found, const ReadOptions *options, bool identifies);
