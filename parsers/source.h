/* The parsers' front door: one file in; steps, tracks and facts out. Safe on several threads. */
#pragma once

#include "parsers/io/input.h"
#include "parsers/io/reader.h"

/* Every reader, ending with NULL. */
const Reader *const *source_readers(void);

/* Opens the file once and reads it once. If `identity` is not NULL the bytes are hashed on the way,
 * and it is set if they were all seen, even if they hold nothing usable. */
Source *source_read(const char *path, const ReadOptions *options, Identity *identity,
                    GError **error);

/* One of the files of a tracker's run. */
typedef struct {
    const char *file;
    char *name; /* within the run's folder */
    const Reader *reader;
} Part;

/* The same for all of them (of Part) together. */
Source *source_read_parts(const GArray *parts, const ReadOptions *options, Identity *identity,
                          GError **error);

/* And for one run in MLflow's database. `identity` is always set. */
Source *source_read_mlflow(const char *path, const char *id, const ReadOptions *options,
                           Identity *identity, GError **error);
