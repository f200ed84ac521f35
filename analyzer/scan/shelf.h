/* Where what was read waits until every file is known and runs can be formed. Past a budget, the
 * long arrays of a source wait in a temporary file. Safe on several threads. */
#pragma once

#include "parsers/source.h"

typedef struct Shelf Shelf;

Shelf *shelf_new(void);
void shelf_free(Shelf *shelf);

/* The source stays the caller's, but must not be used until it has been taken down again. */
void shelf_put(Shelf *shelf, Source *source);

/* Does nothing to a source that was not put there. */
bool shelf_take(Shelf *shelf, Source *source, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shelf, shelf_free)
