/* Copies what can be read only once, a pipe or an archive's member, so that it can be quoted. */
#pragma once

#include "analyzer/runs/found.h"

/* As read(2) does. */
typedef gssize (*Tap)(void *state, char *buffer, size_t size);

/* Points `found` at the copy, or sets its error. `room` is the bytes that may yet be copied, and
 * falls by those that are. */
void spool(Found *found, Tap tap, void *state, int64_t *room);

/* A pipe that never ends must not fill the disk, nor an archive that unfolds for ever. */
#define MOST_SPOOLED_BYTES (INT64_C(8) << 30)
