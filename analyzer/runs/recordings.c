/* The output with the most measurements leads a recording; without one, the first samples do. */
#include "analyzer/runs/recordings.h"

#include "analyzer/runs/names.h"
#include "parsers/telemetry/recording.h"

/* NULL unless the file has a name of the recorder's. It may have been compressed since. */
static char *recording_of(const Found *file) {
    const char *name = name_of(file->origin);
    if (file->error ||
        !(g_str_has_prefix(name, RECORDING_SAMPLES) || g_str_has_prefix(name, RECORDING_OUTPUT) ||
          g_str_has_prefix(name, RECORDING_STACKS)))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(file->origin);
    return g_str_has_prefix(name_of(folder), RECORDING_NODE) ? g_path_get_dirname(folder)
                                                             : g_steal_pointer(&folder);
}

static GHashTable *choose_leaders(const GPtrArray *files) {
    GHashTable *by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = files->len; i-- > 0;) {
        Found *file = files->pdata[i];
        if (!file->error && file->outline.kind == FILE_TELEMETRY &&
            g_str_has_prefix(name_of(file->origin), RECORDING_SAMPLES))
            g_hash_table_insert(by_folder, recording_of(file), file);
    }
    for (guint i = 0; i < files->len && g_hash_table_size(by_folder) > 0; i++) {
        Found *file = files->pdata[i];
        g_autofree char *folder = recording_of(file);
        const Found *best = folder ? g_hash_table_lookup(by_folder, folder) : NULL;
        if (best && file->outline.kind == FILE_LOG &&
            file->outline.measurements > best->outline.measurements)
            g_hash_table_insert(by_folder, g_steal_pointer(&folder), file);
    }
    return by_folder;
}

GHashTable *recordings_follow(const GPtrArray *files, GHashTable *leaders) {
    g_autoptr(GHashTable) by_folder = choose_leaders(files);
    GHashTable *followers = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len && g_hash_table_size(by_folder) > 0; i++) {
        Found *file = files->pdata[i];
        g_autofree char *folder = recording_of(file);
        Found *best = folder ? g_hash_table_lookup(by_folder, folder) : NULL;
        if (!best || (file != best && g_hash_table_lookup(leaders, file) == file))
            continue;
        Found *leader = g_hash_table_lookup(leaders, best); /* a tracker's file, if that is finer */
        g_hash_table_insert(leaders, file, leader ? leader : best);
        if (file != best)
            g_hash_table_add(followers, file);
    }
    return followers;
}
