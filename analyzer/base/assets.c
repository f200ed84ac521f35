/* Finds an embedded file by its path. */
#include "analyzer/base/assets.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static int by_path(const void *path, const void *asset) {
    return strcmp(path, ((const Asset *)asset)->path);
}

const char *asset_text(const char *path) {
    const Asset *asset = bsearch(path, ASSETS, ASSET_COUNT, sizeof *ASSETS, by_path);
    return asset ? asset->text : NULL;
}

const char *asset_sql(const char *name) {
    const char *file = strchr(name, '/');
    g_assert(file);
    g_autofree char *path =
        g_strdup_printf("analyzer/%.*s/sql%s.sql", (int)(file - name), name, file);
    const char *sql = asset_text(path);
    g_assert(sql);
    return sql;
}
