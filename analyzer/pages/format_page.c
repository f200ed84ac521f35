/* Reads a format page's settings and blocks into the catalog. */
#include "analyzer/pages/format_page.h"

enum {
    MOST_LAG = 100 /* a bar is a step or two behind; far more is a slip of the pen */
};

static bool read_count(const char *text, int most, int *count, GError **error) {
    gint64 value = 0;
    bool read = g_ascii_string_to_signed(text, 10, 0, most, &value, error);
    *count = (int)value;
    return read;
}

/* UNIT_COUNT if there is none. */
static Unit unit_in_plural(const char *text) {
    Unit unit = 0;
    while (unit < UNIT_COUNT && !(g_str_has_prefix(text, unit_name(unit)) &&
                                  g_str_equal(text + strlen(unit_name(unit)), "s")))
        unit++;
    return unit;
}

static bool apply_setting(Format *format, const PagePart *setting, GError **error) {
    g_autofree char *whole = g_strdup_printf("%s: %s", setting->name, setting->text);
    if (g_str_equal(setting->name, "window"))
        return read_count(setting->text, G_MAXINT, &format->window, error);
    if (g_str_equal(setting->name, "lag"))
        return read_count(setting->text, MOST_LAG, &format->lag, error);
    if (g_str_equal(setting->name, "framework")) {
        g_free(format->framework);
        format->framework = g_strdup(setting->text);
    } else if (g_str_equal(whole, "kind: bar")) {
        format->kind = FORMAT_BAR;
    } else if (g_str_equal(setting->name, "throughput")) {
        g_free(format->throughput_unit);
        format->throughput_unit = g_strdup(setting->text);
    } else if (g_str_equal(setting->name, "counts") &&
               unit_in_plural(setting->text) != UNIT_COUNT) {
        format->unit = unit_in_plural(setting->text);
    } else if (g_str_equal(whole, "pace: running mean")) {
        format->shows_mean = true;
    } else if (g_str_equal(whole, "timer: may stand apart")) {
        format->pairs_lines = true;
    } else {
        return app_fail(error, "unknown setting '%s'", whole);
    }
    return true;
}

static bool take_fact(void *catalog, const char *name, const char *pattern, GError **error) {
    return catalog_add_cue(catalog, CUE_FACT, name, pattern, error);
}

static bool take_mark(void *catalog, const char *name, const char *pattern, GError **error) {
    return catalog_add_cue(catalog, CUE_MARK, name, pattern, error);
}

static bool take_word(void *catalog, const char *name, const char *pattern, GError **error) {
    return catalog_add_word(catalog, name, pattern, error);
}

static bool take_list(void *catalog, const char *name, const char *items, GError **error) {
    return catalog_add_list(catalog, name, items, error);
}

static EntryTaker taker_for(const char *block) {
    return g_str_equal(block, "facts")   ? take_fact
           : g_str_equal(block, "marks") ? take_mark
           : g_str_equal(block, "words") ? take_word
           : g_str_equal(block, "lists") ? take_list
                                         : NULL;
}

bool format_page_load(const Page *page, Catalog *catalog, GError **error) {
    g_autoptr(Format) format = format_new(page->name, page->title);
    bool has_entries = false;
    for (guint i = 0; i < page->settings->len; i++) {
        const PagePart *setting = &g_array_index(page->settings, PagePart, i);
        if (!apply_setting(format, setting, error))
            return page_blame(page, setting->line, error);
    }
    for (guint i = 0; i < page->blocks->len; i++) {
        const PagePart *block = &g_array_index(page->blocks, PagePart, i);
        EntryTaker take = taker_for(block->name);
        has_entries |= take != NULL;
        if (take && !page_read_entries(page, block, take, catalog, error))
            return false;
        if (g_str_equal(block->name, "pattern") && !format_add_pattern(format, block->text, error))
            return page_blame(page, block->line, error);
    }
    if (format->patterns->len == 0)
        return has_entries || app_fail(error, "%s:1: the page has no ```pattern block", page->path);
    g_ptr_array_add(catalog->formats, g_steal_pointer(&format));
    return true;
}
