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
