/* Reads every page, built in or in a folder, and hands it to the loader of its kind. */
#include "analyzer/pages/knowledge.h"

#include "analyzer/base/assets.h"
#include "analyzer/base/folder.h"
#include "analyzer/pages/format_page.h"
#include "analyzer/pages/rule_page.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A finding carries its page's name, so that counts; where the folder lies does not. */
static uint64_t digest_page(uint64_t digest, const char *path, const char *text) {
    g_autofree char *name = g_path_get_basename(path);
    return XXH64(text, strlen(text), XXH64(name, strlen(name), digest));
}

static bool add_page(Knowledge *knowledge, const char *path, const char *text, bool is_rule,
                     GError **error) {
    Page *page = page_parse(path, text, error);
    if (!page)
        return false;
    g_ptr_array_add(is_rule ? knowledge->rule_pages : knowledge->format_pages, page);
    return is_rule ? rule_page_load(page, knowledge->book, knowledge->catalog, error)
                   : format_page_load(page, knowledge->catalog, error);
}

static bool add_folder(Knowledge *knowledge, const char *folder, bool is_rule, GError **error) {
    g_autoptr(GPtrArray) names = folder_list(folder, error);
    if (!names)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_str_has_suffix(name, ".md") && g_ascii_strcasecmp(name, "README.md") != 0)
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = page_read_file(paths->pdata[i], error);
        if (!text || !add_page(knowledge, paths->pdata[i], text, is_rule, error))
            return false;
        knowledge->user_digest = digest_page(knowledge->user_digest, paths->pdata[i], text);
    }
    return paths->len > 0 || app_fail(error, "%s: holds no .md page", folder);
}

Knowledge *knowledge_load(const char *formats_folder, const char *rules_folder, GError **error) {
    g_autoptr(Knowledge) knowledge = g_new(Knowledge, 1);
    *knowledge = (Knowledge){catalog_new(),
                             rule_book_new(),
                             g_ptr_array_new_with_free_func((GDestroyNotify)page_free),
                             g_ptr_array_new_with_free_func((GDestroyNotify)page_free),
                             0,
                             0};
    for (const Asset *asset = ASSETS; asset->path; asset++) {
        bool is_rule = g_str_has_prefix(asset->path, "rules/");
        if (!is_rule && !g_str_has_prefix(asset->path, "parsers/"))
            continue;
        if (!add_page(knowledge, asset->path, asset->text, is_rule, error))
            return NULL;
        knowledge->built_in_digest =
            digest_page(knowledge->built_in_digest, asset->path, asset->text);
    }
    if ((formats_folder && !add_folder(knowledge, formats_folder, false, error)) ||
        (rules_folder && !add_folder(knowledge, rules_folder, true, error)))
        return NULL;
    return g_steal_pointer(&knowledge);
}

void knowledge_free(Knowledge *knowledge) {
    if (knowledge) {
        catalog_free(knowledge->catalog);
        rule_book_free(knowledge->book);
        g_ptr_array_unref(knowledge->format_pages);
        g_ptr_array_unref(knowledge->rule_pages);
        g_free(knowledge);
    }
}
