/* Which folder is the run that one of TensorBoard's event files belongs to. */
#pragma once

#include "parsers/formats/catalog.h"

bool name_is_of_events(const char *path);

/* Call it for every event file first. `writers` is a table that owns its string keys. */
void event_folders_note(GHashTable *writers, const char *origin);

/* Caller frees. */
char *event_folder_of(GHashTable *writers, const Catalog *catalog, const char *origin);
