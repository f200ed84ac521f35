/* One writer for each format. Each returns the file's bytes; caller frees. */
#pragma once

#include "analyzer/report/tree.h"

GString *write_markdown(Report *report);
GString *write_html(Report *report);
GString *write_json(Report *report);
GString *write_csv(Report *report);

/* NULL and `error` if the temporary folder fails it. */
GString *write_xlsx(Report *report, GError **error);
