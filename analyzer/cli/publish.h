/* The last act of a command: it writes a report or a table wherever the options ask. */
#pragma once

#include "analyzer/cli/commands.h"
#include "analyzer/cli/harvest.h"

typedef enum {
    EACH_RUN,
    BEFORE_AND_AFTER
} ReportKind;

/* The status honours --fail-on. */
Status publish_report(const Workspace *workspace, const Harvest *harvest, ReportKind kind,
                      GError **error);

/* Renders a table as Markdown, CSV or JSON. Caller frees. */
typedef char *(*Printer)(const json_t *data, OutputFormat format);

/* Tables are not redacted. */
Status publish_table(const Options *options, const json_t *data, Printer printer, GError **error);
