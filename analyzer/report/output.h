/* Where reports go. A file is replaced whole or not at all. */
#pragma once

#include "analyzer/report/tree.h"

typedef enum {
    OUTPUT_MARKDOWN,
    OUTPUT_HTML,
    OUTPUT_XLSX,
    OUTPUT_JSON,
    OUTPUT_CSV,
    OUTPUT_FORMATS
} OutputFormat;

typedef struct {
    const char *path; /* borrowed; NULL for standard output */
    OutputFormat format;
} Output;

/* Of Output. A file's extension gives its format, and else `format` does. Any argument may be NULL.
 */
GArray *outputs_plan(char **paths, const char *format, const char *store_path, GError **error);

bool outputs_need_details(const GArray *outputs);
bool outputs_write(const GArray *outputs, Report *report, GError **error);
bool output_write_text(const char *path, const char *text, GError **error);

bool paths_name_one_file(const char *a, const char *b);
