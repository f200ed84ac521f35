/* From files to diagnosed runs in the store. */
#pragma once

#include "analyzer/runs/group.h"
#include "analyzer/store/save.h"

typedef struct {
    Saver saver;
    ReadOptions reading;
    int workers; /* the user's count, or -1 */
    int threads;
    bool one_run;
    bool quiet;
} Scanner;

/* Appends the id (int64_t) of each run that the files make, new or already stored. A file that
 * cannot be used gets its own `error`; false means that the store or a rule failed. */
bool scan_files(const Scanner *scanner, GPtrArray *files, GArray *ids, GError **error);

/* Diagnoses stored runs again from their stored steps and samples. */
bool scan_stored(const Scanner *scanner, const GArray *ids, GError **error);
