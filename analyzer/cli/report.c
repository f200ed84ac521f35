/* `stallscan report` writes the report of stored runs, without their files. */
#include "analyzer/cli/publish.h"

static Status report(const Options *options, GError **error) {
    g_auto(Harvest) harvest = harvest_new();
    g_autoptr(Workspace) workspace = workspace_new(options, error);
    if (!workspace || !harvest_stored(&harvest, workspace, options->operands, error))
        return STATUS_FAILED;
    return publish_report(workspace, &harvest, EACH_RUN, error);
}

const Command REPORT_COMMAND = {
    .name = "report",
    .usage = "report --db FILE [RUN...]",
    .most_operands = ANY_NUMBER,
    .needs_store = true,
    .run = report,
};
