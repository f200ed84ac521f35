/* The folder that a recording goes to, and its two files. */
#pragma once

#include "analyzer/record/journal.h"

typedef struct {
    char *run;    /* the folder to give to stallscan */
    char *folder; /* this recorder's: the same, or one in it for each node */
    Journal samples, output;
    bool complained;
} Place;

/* `into` is the user's choice, or NULL. `command` is NULL for a job that runs already, whose output
 * is not recorded. A recording that is there is never touched: the new one gets a number. */
bool place_open(Place *place, const char *into, char **command, GError **error);

/* Ends the files, and keeps the names. */
void place_close(Place *place);
void place_clear(Place *place);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Place, place_clear)
