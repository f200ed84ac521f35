/* A page of parsers/formats: a format's patterns, or cues and words for all formats. */
#pragma once

#include "analyzer/pages/page.h"
#include "parsers/formats/catalog.h"

bool format_page_load(const Page *page, Catalog *catalog, GError **error);
