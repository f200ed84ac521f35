/* Fills the templates from the report tree. The result is Markdown, which the text and HTML
 * writers each finish in their own way. */
#pragma once

#include "analyzer/report/scopes.h"

/* Laid out by layout_markdown. Caller frees. */
char *document_write(Report *report, const Medium *medium);
