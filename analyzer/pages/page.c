/* Walks cmark's tree of a page, and keeps the line at which each part begins. */
#include "analyzer/pages/page.h"

#include <cmark.h>

static void part_clear(gpointer data) {
    PagePart *part = data;
    g_free(part->name);
    g_free(part->text);
}

static GArray *parts_new(void) {
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(PagePart));
    g_array_set_clear_func(parts, part_clear);
    return parts;
}

static void parts_add(GArray *parts, const char *name, const char *text, int line) {
    PagePart part = {g_strstrip(g_strdup(name)), g_strchomp(g_strdup(text)), line};
    g_array_append_val(parts, part);
}

/* Mustache tags are not Markdown, so text is taken from the source rather than from the tree. */
static const char *source_line(char **lines, cmark_node *node) {
    int line = cmark_node_get_start_line(node);
    return line >= 1 && (guint)line <= g_strv_length(lines) ? lines[line - 1] : "";
}

static void read_settings(Page *page, char **lines, cmark_node *list) {
    for (cmark_node *item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
        const char *line = source_line(lines, item);
        g_auto(GStrv) halves = g_strsplit(line + strspn(line, "-* "), ":", 2);
        if (halves[0] && halves[1])
            parts_add(page->settings, halves[0], g_strstrip(halves[1]),
                      cmark_node_get_start_line(item));
    }
}

static void read_section(Page *page, char **lines, cmark_node *heading) {
    cmark_node *next = cmark_node_next(heading);
    while (next && cmark_node_get_heading_level(next) != 2)
        next = cmark_node_next(next);
    int first = cmark_node_get_start_line(heading);
    int end = MIN(next ? cmark_node_get_start_line(next) - 1 : G_MAXINT, (int)g_strv_length(lines));
    g_autoptr(GString) body = g_string_new(NULL);
    for (int i = first; i < end; i++)
        g_string_append_printf(body, "%s\n", lines[i]);
    const char *name = source_line(lines, heading);
    parts_add(page->sections, name + strspn(name, "# "), body->str, first + 1);
}

Page *page_parse(const char *path, const char *text, GError **error) {
    g_autoptr(Page) page = g_new(Page, 1);
    *page = (Page){
        g_strdup(path), g_path_get_basename(path), g_strdup(text), NULL, parts_new(), parts_new(),
        parts_new()};
    if (g_str_has_suffix(page->name, ".md"))
        page->name[strlen(page->name) - 3] = '\0';
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    cmark_node *document = cmark_parse_document(text, strlen(text), CMARK_OPT_DEFAULT);
    for (cmark_node *node = cmark_node_first_child(document); node; node = cmark_node_next(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        if (cmark_node_get_heading_level(node) == 1 && !page->title) {
            const char *line = source_line(lines, node);
            page->title = g_strdup(line + strspn(line, "# "));
        } else if (cmark_node_get_heading_level(node) == 2) {
            read_section(page, lines, node);
        } else if (type == CMARK_NODE_LIST && page->sections->len == 0) {
            read_settings(page, lines, node);
        } else if (type == CMARK_NODE_CODE_BLOCK) {
            parts_add(page->blocks, cmark_node_get_fence_info(node), cmark_node_get_literal(node),
                      cmark_node_get_start_line(node) + 1);
        }
    }
    cmark_node_free(document);
    if (!page->title) {
        app_fail(error, "%s:1: a page opens with a '# Title'", path);
        return NULL;
    }
    return g_steal_pointer(&page);
}

void page_free(Page *page) {
    if (page) {
        g_free(page->path);
        g_free(page->name);
        g_free(page->text);
        g_free(page->title);
        g_array_unref(page->settings);
        g_array_unref(page->blocks);
        g_array_unref(page->sections);
        g_free(page);
    }
}

const PagePart *page_find(const GArray *parts, const char *name) {
    for (guint i = 0; i < parts->len; i++) {
        if (g_ascii_strcasecmp(g_array_index(parts, PagePart, i).name, name) == 0)
            return &g_array_index(parts, PagePart, i);
    }
    return NULL;
}

bool page_read_entries(const Page *page, const PagePart *block, EntryTaker take, void *target,
                       GError **error) {
    g_auto(GStrv) lines = g_strsplit(block->text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        size_t length = strcspn(g_strstrip(lines[i]), " \t");
        g_autofree char *name = g_strndup(lines[i], length);
        if (length > 0 && !take(target, name, g_strchug(lines[i] + length), error))
            return page_blame(page, block->line + i, error);
    }
    return true;
}

bool page_blame(const Page *page, int line, GError **error) {
    g_prefix_error(error, "%s:%d: ", page->path, line);
    return false;
}

char *page_read_file(const char *path, GError **error) {
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &bytes, &length, error))
        return NULL;
    if (!g_utf8_validate(bytes, (gssize)length, NULL)) {
        app_fail(error, "%s:1: not UTF-8 text", path);
        return NULL;
    }
    GString *text = g_string_new(g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? bytes + 3 : bytes);
    g_string_replace(text, "\r\n", "\n", 0);
    return g_string_free(text, FALSE);
}
