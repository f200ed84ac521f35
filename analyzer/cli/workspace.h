/* All that the diagnosing commands set up from the options: pages, patterns, store and outputs. */
#pragma once

#include "analyzer/cli/options.h"
#include "analyzer/pages/knowledge.h"
#include "analyzer/report/output.h"
#include "analyzer/scan/scanner.h"

typedef struct {
    const Options *options; /* borrowed */
    Knowledge *knowledge;
    Templates *templates;
    GArray *outputs; /* of Output */
    Format *pattern;
    Regex *bar;
    char *analysis;
    Scanner scanner; /* its store and engine are owned here */
} Workspace;

/* Checks every option that can be wrong. The store is opened later, once the inputs are known. */
Workspace *workspace_new(const Options *options, GError **error);
void workspace_free(Workspace *workspace);

/* Does nothing if the store is open. */
bool workspace_open_store(Workspace *workspace, StoreAccess access, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)
