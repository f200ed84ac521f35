/* `stallscan PATH...` diagnoses the runs in files and folders. */
#include "analyzer/cli/publish.h"

static Status scan(const Options *options, GError **error) {
    g_auto(Harvest) harvest = harvest_new();
    g_autoptr(Workspace) workspace = workspace_new(options, error);
    if (!workspace || !harvest_files(&harvest, workspace, options->operands, error))
        return STATUS_FAILED;
    return publish_report(workspace, &harvest, EACH_RUN, error);
}

const Command SCAN_COMMAND = {
    .usage = "[OPTION...] PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = scan,
};
