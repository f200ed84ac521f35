/* `stallscan rules` and `stallscan formats` list the pages of their kind, or show one. */
#include "analyzer/cli/commands.h"
#include "analyzer/pages/knowledge.h"
#include "analyzer/report/table.h"
#include "parsers/source.h"

#include <stdio.h>

static Status list(const GPtrArray *pages, const Reader *const *readers) {
    static const TableColumn columns[] = {{"name", "name", NULL}, {"title", "title", NULL}, {0}};
    static const TableColumn rule_columns[] = {
        {"name", "name", NULL}, {"title", "title", NULL}, {"cause", "cause", NULL}, {0}};
    json_auto_t *rows = json_array();
    for (guint i = 0; i < pages->len; i++) {
        const Page *page = pages->pdata[i];
        const PagePart *cause = page_find(page->settings, "cause");
        json_array_append_new(rows, json_pack("{s:s, s:s, s:s?}", "name", page->name, "title",
                                              page->title, "cause", cause ? cause->text : NULL));
    }
    for (; readers && *readers; readers++)
        json_array_append_new(
            rows, json_pack("{s:s, s:s}", "name", (*readers)->name, "title", (*readers)->title));
    g_autoptr(GString) text = g_string_new(NULL);
    table_append_text(text, rows, readers ? columns : rule_columns);
    fputs(text->str, stdout);
    return STATUS_OK;
}

/* The last of that name, since a user's page replaces a built-in one. */
static Status show(const GPtrArray *pages, const char *name, const char *command, GError **error) {
    for (guint i = pages->len; i-- > 0;) {
        const Page *page = pages->pdata[i];
        if (g_str_equal(page->name, name)) {
            fputs(page->text, stdout);
            return STATUS_OK;
        }
    }
    app_fail(error, "no page is called '%s'; stallscan %s lists them", name, command);
    return STATUS_FAILED;
}

static Status rules(const Options *options, GError **error) {
    g_autoptr(Knowledge) knowledge = knowledge_load(options->formats, options->rules, error);
    if (!knowledge)
        return STATUS_FAILED;
    return options->operands[0] ? show(knowledge->rule_pages, options->operands[0], "rules", error)
                                : list(knowledge->rule_pages, NULL);
}

static Status formats(const Options *options, GError **error) {
    g_autoptr(Knowledge) knowledge = knowledge_load(options->formats, options->rules, error);
    if (!knowledge)
        return STATUS_FAILED;
    for (const Reader *const *reader = source_readers(); *reader; reader++) {
        if (g_strcmp0((*reader)->name, options->operands[0]) == 0) {
            printf("# %s\n\nIt has a reader of its own, and no page.\n", (*reader)->title);
            return STATUS_OK;
        }
    }
    if (options->operands[0])
        return show(knowledge->format_pages, options->operands[0], "formats", error);
    return list(knowledge->format_pages, source_readers());
}

const Command RULES_COMMAND = {
    .name = "rules",
    .usage = "rules [NAME]",
    .most_operands = 1,
    .run = rules,
};

const Command FORMATS_COMMAND = {
    .name = "formats",
    .usage = "formats [NAME]",
    .most_operands = 1,
    .run = formats,
};
