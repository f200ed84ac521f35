/* All that the diagnosing commands set up from the options: pages, patterns, store and outputs. */
#pragma once

#include "analyzer/cli/options.h"
#include "analyzer/pages/knowledge.h"
#include "analyzer/report/output.h"
#include "analyzer/scan/scanner.h"

typedef struct {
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
bool workspace_open_store(Workspace *workspace, const Options *options, StoreAccess access,
                          GError **error);
void workspace_free(Workspace *workspace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)
