/* `stallscan reanalyse` diagnoses stored runs again, from their stored steps and samples. */
#include "analyzer/cli/commands.h"
#include "analyzer/cli/harvest.h"

static Status reanalyse(const Options *options, GError **error) {
    g_auto(Harvest) harvest = harvest_new();
    g_autoptr(Workspace) workspace = workspace_new(options, error);
    if (!workspace || !harvest_stored(&harvest, workspace, options->operands, error))
        return STATUS_FAILED;
    /* Redone from the store, a run has not been through today's parsers: a scan still reads it. */
    g_autofree char *analysis = g_strconcat(workspace->analysis, " from store", NULL);
    workspace->scanner.saver.analysis = analysis;
    if (!scan_stored(&workspace->scanner, harvest.ids, error))
        return STATUS_FAILED;
    if (!options->quiet)
        app_say("%s: re-analysed %u runs", options->db, harvest.ids->len);
    return STATUS_OK;
}

const Command REANALYSE_COMMAND = {
    .name = "reanalyse",
    .alias = "reanalyze",
    .usage = "reanalyse --db FILE [RUN...]",
    .most_operands = ANY_NUMBER,
    .needs_store = true,
    .run = reanalyse,
};
