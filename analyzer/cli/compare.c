/* `stallscan compare` sets two runs side by side. Each is a path, or the name of a stored run. */
#include "analyzer/cli/publish.h"

static bool harvest_side(Harvest *harvest, Workspace *workspace, char *operand, GError **error) {
    char *operands[] = {operand, NULL};
    bool stored = workspace->options->db && !g_file_test(operand, G_FILE_TEST_EXISTS) &&
                  !g_str_equal(operand, "-");
    guint before = harvest->ids->len;
    if (!(stored ? harvest_stored : harvest_files)(harvest, workspace, operands, error))
        return false;
    guint found = harvest->ids->len - before;
    return found == 1 ||
           app_fail(error, "%s: holds %u runs; compare needs one on each side", operand, found);
}

static Status compare(const Options *options, GError **error) {
    g_auto(Harvest) harvest = harvest_new();
    g_autoptr(Workspace) workspace = workspace_new(options, error);
    if (!workspace || !harvest_side(&harvest, workspace, options->operands[0], error) ||
        !harvest_side(&harvest, workspace, options->operands[1], error))
        return STATUS_FAILED;
    return publish_report(workspace, &harvest, BEFORE_AND_AFTER, error);
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .usage = "compare BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .run = compare,
};
