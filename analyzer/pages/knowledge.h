/* Loads the built-in pages and the user's into the structs that parsers/ and rules/ define. */
#pragma once

#include "analyzer/pages/page.h"
#include "parsers/formats/catalog.h"
#include "rules/rule.h"

typedef struct {
    Catalog *catalog;
    RuleBook *book;
    GPtrArray *format_pages, *rule_pages; /* of Page */
    GChecksum *user_pages;                /* they change the analysis, so a store must know them */
} Knowledge;

/* Either folder may be NULL. */
Knowledge *knowledge_load(const char *formats_folder, const char *rules_folder, GError **error);
void knowledge_free(Knowledge *knowledge);

bool format_page_load(const Page *page, Catalog *catalog, GError **error);
bool rule_page_load(const Page *page, RuleBook *book, Catalog *catalog, GError **error);

/* Each line of a block is a name, blanks, and a value. Stops at the first that `take` refuses. */
typedef bool (*EntryTaker)(void *target, const char *name, const char *value, GError **error);
bool page_read_entries(const Page *page, const PagePart *block, EntryTaker take, void *target,
                       GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Knowledge, knowledge_free)
