/* Loads and checks the templates, and renders one by its name. */
#include "analyzer/report/templates.h"

#include "analyzer/base/assets.h"
#include "analyzer/base/folder.h"
#include "analyzer/pages/spelling.h"
#include "rules/mustache.h"

static char *name_of(const char *path) {
    char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, ".md"))
        name[strlen(name) - strlen(".md")] = '\0';
    return name;
}

static bool add(Templates *templates, const char *path, const char *text, GError **error) {
    if (!mustache_check(text, 1, error)) {
        g_prefix_error(error, "%s:", path);
        return false;
    }
    char *name = name_of(path);
    bool is_seen = g_str_equal(name, "seen");
    g_hash_table_insert(templates->texts, name,
                        g_strchomp(g_strdup(text))); /* so that it can stand inside a line */
    if (is_seen) {
        page_free(templates->seen);
        templates->seen = page_parse(path, text, error);
    }
    return !is_seen || templates->seen;
}

GStrv templates_fields(void) {
    const char *path = "analyzer/report/fields.md";
    g_autoptr(Page) page = page_parse(path, asset_text(path), NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < page->blocks->len; i++)
        g_string_append_printf(names, "%s ", g_array_index(page->blocks, PagePart, i).text);
    return g_strsplit_set(g_strchomp(names->str), " \n", -1);
}

/* Once all are loaded, since one may include another. */
static void check_spelling(const Templates *templates, const GPtrArray *paths,
                           const Catalog *catalog) {
    g_auto(GStrv) fields = templates_fields();
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = name_of(paths->pdata[i]);
        spelling_check_template(paths->pdata[i], g_hash_table_lookup(templates->texts, name),
                                fields, catalog, templates->texts);
    }
}

static bool add_folder(Templates *templates, const char *folder, const Catalog *catalog,
                       GError **error) {
    g_autoptr(GPtrArray) names = folder_list(folder, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    guint added = 0;
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *built_in = g_strconcat("templates/", name, NULL);
        if (!asset_text(built_in) && !g_str_has_suffix(name, ".md"))
            continue;
        char *path = g_build_filename(folder, name, NULL);
        g_ptr_array_add(paths, path);
        g_autofree char *text = page_read_file(path, error);
        if (!text || !add(templates, path, text, error))
            return false;
        added += asset_text(built_in) != NULL;
    }
    check_spelling(templates, paths, catalog);
    return names && (added > 0 ||
                     app_fail(error, "%s: holds no template, such as run.md or style.css", folder));
}

Templates *templates_load(const char *folder, const Catalog *catalog, GError **error) {
    g_autoptr(Templates) templates = g_new0(Templates, 1);
    templates->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const Asset *asset = ASSETS; asset->path; asset++) {
        if (g_str_has_prefix(asset->path, "templates/") &&
            !add(templates, asset->path, asset->text, error))
            return NULL;
    }
    return !folder || add_folder(templates, folder, catalog, error) ? g_steal_pointer(&templates)
                                                                    : NULL;
}

void templates_free(Templates *templates) {
    if (templates) {
        g_hash_table_unref(templates->texts);
        page_free(templates->seen);
        g_free(templates);
    }
}

char *templates_render(const Templates *templates, const char *name, const json_t *scope) {
    return mustache_render(g_hash_table_lookup(templates->texts, name), &scope, 1,
                           templates->texts);
}
