/* `stallscan merge` copies the runs of other stores into one. */
#include "analyzer/cli/commands.h"
#include "analyzer/report/output.h"
#include "analyzer/store/shards.h"

static Status merge(const Options *options, GError **error) {
    g_autoptr(Store) store = store_open(options->db, STORE_CREATE, error);
    Status status = store ? STATUS_OK : STATUS_FAILED;
    for (char **shard = options->operands; store && *shard && store_ok(store, NULL); shard++) {
        g_autoptr(GError) failure = NULL;
        if (!paths_name_one_file(*shard, options->db) && !shard_merge(store, *shard, &failure)) {
            app_say("%s", failure->message);
            status = STATUS_FAILED;
        }
    }
    return status;
}

const Command MERGE_COMMAND = {
    .name = "merge",
    .usage = "merge --db FILE SHARD...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .needs_store = true,
    .run = merge,
};
