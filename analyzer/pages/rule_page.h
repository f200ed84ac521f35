/* A page of rules/pages: one diagnosis, or the options of each framework. */
#pragma once

#include "analyzer/pages/page.h"
#include "parsers/formats/catalog.h"
#include "rules/rule.h"

/* The catalog gets the page's pattern for lines that tell, if it has one. */
bool rule_page_load(const Page *page, RuleBook *book, Catalog *catalog, GError **error);
