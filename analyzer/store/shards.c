/* Attaches the shard and copies inside SQLite. The schema itself says which tables a run has. */
#include "analyzer/store/shards.h"

#include "analyzer/base/app.h"
#include "analyzer/base/assets.h"

bool shard_merge(Store *store, const char *path, GError **error) {
    Store *shard =
        store_open(path, STORE_EXISTING, error); /* checks it, and brings it up to date */
    if (!shard)
        return false;
    bool is_whole = store_run(shard, "SELECT quick_check = 'ok' FROM pragma_quick_check", "");
    store_close(shard);
    if (!is_whole)
        return app_fail(error, "%s: the store is damaged, and was left out", path);
    g_autofree char *file = g_canonicalize_filename(path, NULL);
    store_run(store, "ATTACH ? AS shard", "s", file);
    store_script(store, asset_sql("store/merge-runs"));
    json_auto_t *copies = store_rows(store, asset_sql("store/merge-parts"), "");
    store_script(store, json_string_value(json_object_get(json_array_get(copies, 0), "script")));
    store_script(store, "DROP TABLE arriving; COMMIT; DETACH shard");
    return store_ok(store, error);
}
