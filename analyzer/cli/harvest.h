/* Gathers the runs that a command is about, from files or from the store. */
#pragma once

#include "analyzer/cli/workspace.h"

/* The runs to report on, and the files that gave none. */
typedef struct {
    GArray *ids;
    json_t *skipped;
    json_int_t passed_over; /* files in folders that are no logs */
    bool read_failed;
} Harvest;

Harvest harvest_new(void);
void harvest_clear(Harvest *harvest);

/* Scans the files and folders. False if they add no run; `error` is unset if that was explained. */
bool harvest_files(Harvest *harvest, Workspace *workspace, char **paths, GError **error);

/* The stored runs that the keys name, or all of them if there is no key. False if there is none. */
bool harvest_stored(Harvest *harvest, Workspace *workspace, char **keys, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Harvest, harvest_clear)
