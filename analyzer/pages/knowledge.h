/* Loads the built-in pages and the user's into the structs that parsers/ and rules/ define. */
#pragma once

#include "analyzer/pages/page.h"
#include "parsers/formats/catalog.h"
#include "rules/rule.h"

typedef struct {
    Catalog *catalog;
    RuleBook *book;
    GPtrArray *format_pages, *rule_pages;  /* of Page */
    uint64_t built_in_digest, user_digest; /* of the pages, to tell when a stored run is stale */
} Knowledge;

/* Either folder may be NULL. */
Knowledge *knowledge_load(const char *formats_folder, const char *rules_folder, GError **error);
void knowledge_free(Knowledge *knowledge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Knowledge, knowledge_free)
