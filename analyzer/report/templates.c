#include "analyzer/report/templates.h"

#include "analyzer/base/assets.h"
#include "analyzer/base/folder.h"
#include "rules/mustache.h"

static bool add(Templates *templates, const char *path, const char *text, GError **error) {
    if (!mustache_check(text, 1, error)) {
        g_prefix_error(error, "%s:", path);
        return false;
    }
    char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, ".md"))
        name[strlen(name) - 3] = '\0';
    bool is_seen = g_str_equal(name, "seen");
    g_hash_table_insert(templates->texts, name,
                        g_strchomp(g_strdup(text))); /* so that it can stand inside a line */
    if (is_seen) {
        page_free(templates->seen);
        templates->seen = page_parse(path, text, error);
    }
    return !is_seen || templates->seen;
}

static bool add_folder(Templates *templates, const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = folder_list(folder, error);
    guint added = 0;
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *built_in = g_strconcat("templates/", name, NULL);
        if (!asset_text(built_in) && !g_str_has_suffix(name, ".md"))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = page_read_file(path, error);
        if (!text || !add(templates, path, text, error))
            return false;
        added += asset_text(built_in) != NULL;
    }
    return names && (added > 0 ||
                     app_fail(error, "%s: holds no template, such as run.md or style.css", folder));
}

Templates *templates_load(const char *folder, GError **error) {
    g_autoptr(Templates) templates = g_new0(Templates, 1);
    templates->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const Asset *asset = ASSETS; asset->path; asset++) {
        if (g_str_has_prefix(asset->path, "templates/") &&
            !add(templates, asset->path, asset->text, error))
            return NULL;
    }
    return !folder || add_folder(templates, folder, error) ? g_steal_pointer(&templates) : NULL;
}

void templates_free(Templates *templates) {
    if (templates) {
        g_hash_table_unref(templates->texts);
        page_free(templates->seen);
        g_free(templates);
    }
}

char *templates_render(const Templates *templates, const char *name, const json_t *outer,
                       const json_t *scope) {
    return mustache_render(g_hash_table_lookup(templates->texts, name),
                           (const json_t *[]){outer, scope}, 2, templates->texts);
}
