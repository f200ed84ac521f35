/* Reads a rule page's settings, query and texts into the rule book. */
#include "analyzer/pages/rule_page.h"

#include "analyzer/detect/pattern.h"
#include "rules/mustache.h"

enum {
    DEFAULT_RANK = 100, /* above every built-in page */
    MOST_RANK = 1000,   /* room for a user to order their own */
};

static bool set_patterns(Rule *rule, const char *list, GError **error) {
    g_strfreev(rule->patterns);
    rule->patterns = g_strsplit(list, ",", -1);
    for (char **name = rule->patterns; *name; name++) {
        if (!pattern_named(g_strstrip(*name)) && !g_str_equal(*name, "run"))
            return app_fail(error, "there is no pattern '%s'", *name);
    }
    return true;
}

static bool apply_setting(Rule *rule, const PagePart *setting, GError **error) {
    gint64 rank = rule->rank;
    if (g_str_equal(setting->name, "patterns"))
        return set_patterns(rule, setting->text, error);
    if (g_str_equal(setting->name, "rank")) {
        bool read = g_ascii_string_to_signed(setting->text, 10, 0, MOST_RANK, &rank, error);
        rule->rank = (int)rank;
        return read;
    }
    if (g_str_equal(setting->name, "cause")) {
        g_free(rule->cause);
        rule->cause = g_strdup(setting->text);
    } else if (g_str_equal(setting->name, "time") && g_str_equal(setting->text, "work")) {
        rule->is_work = true;
    } else {
        return app_fail(error, "unknown setting '%s: %s'", setting->name, setting->text);
    }
    return true;
}

static bool read_texts(const Page *page, Rule *rule, GError **error) {
    for (RuleText text = 0; text < TEXT_COUNT; text++) {
        const PagePart *section = page_find(page->sections, rule_text_heading(text));
        if (section && !mustache_check(section->text, section->line, error)) {
            g_prefix_error(error, "%s:", page->path);
            return false;
        }
        rule->text_line[text] = section ? section->line : 1;
        rule->text[text] = section                 ? g_strdup(section->text)
                           : text == TEXT_HEADLINE ? g_strdup(page->title)
                                                   : NULL;
    }
    return true;
}

static bool take_option(void *options, const char *name, const char *value,
                        G_GNUC_UNUSED GError **error) {
    json_object_set_new(options, name, json_string(value));
    return true;
}

/* Blocks marked "options NAME". Returns whether there were any. */
static bool read_frameworks(const Page *page, RuleBook *book) {
    bool found = false;
    for (guint i = 0; i < page->blocks->len; i++) {
        const PagePart *block = &g_array_index(page->blocks, PagePart, i);
        if (g_str_has_prefix(block->name, "options ")) {
            json_auto_t *options = json_object();
            found = page_read_entries(page, block, take_option, options, NULL);
            json_object_set(book->frameworks, block->name + strlen("options "), options);
        }
    }
    return found;
}

bool rule_page_load(const Page *page, RuleBook *book, Catalog *catalog, GError **error) {
    if (read_frameworks(page, book))
        return true;
    const PagePart *query = page_find(page->blocks, "sql");
    const PagePart *line = page_find(page->blocks, "line");
    if (!query)
        return app_fail(error, "%s:1: the page has no ```sql block", page->path);
    g_autoptr(Rule) rule = g_new(Rule, 1);
    *rule = (Rule){.name = g_utf8_make_valid(page->name, -1),
                   .path = g_strdup(page->path),
                   .query_line = query->line,
                   .cause = g_strdup("unknown"),
                   .rank = DEFAULT_RANK,
                   .query = g_strdup(query->text)};
    if (g_str_has_suffix(rule->query, ";"))
        rule->query[strlen(rule->query) - 1] = '\0';
    for (guint i = 0; i < page->settings->len; i++) {
        const PagePart *setting = &g_array_index(page->settings, PagePart, i);
        if (!apply_setting(rule, setting, error))
            return page_blame(page, setting->line, error);
    }
    if (!rule->patterns)
        return app_fail(error, "%s:1: the page needs a '- patterns: ...' setting", page->path);
    if (!read_texts(page, rule, error))
        return false;
    if (line && !catalog_add_cue(catalog, CUE_MESSAGE, rule->name, line->text, error))
        return page_blame(page, line->line, error);
    rule_book_add(book, g_steal_pointer(&rule));
    return true;
}
