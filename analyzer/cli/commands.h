/* A command describes itself in a file of its own, and has a row in the table of commands.c. */
#pragma once

#include "analyzer/cli/options.h"

/* The program's exit status. STATUS_FAILED comes with an error set, or has been explained. */
typedef enum {
    STATUS_OK,
    STATUS_FINDINGS,
    STATUS_FAILED
} Status;

#define ANY_NUMBER G_MAXUINT

typedef struct {
    const char *name;  /* NULL for the command that needs no word */
    const char *alias; /* another spelling, or NULL */
    const char *usage;
    guint least_operands, most_operands;
    bool needs_store;
    bool takes_filters; /* --name, --since and the like */
    bool records;       /* --into, --every and the like */
    bool prints_table;  /* instead of a report, which changes what --format takes */
    Status (*run)(const Options *options, GError **error);
} Command;

extern const Command SCAN_COMMAND, COMPARE_COMMAND, HISTORY_COMMAND, REPORT_COMMAND, SQL_COMMAND,
    MERGE_COMMAND, REANALYSE_COMMAND, RULES_COMMAND, FORMATS_COMMAND, RECORD_COMMAND;

/* Runs the command that the first operand names, or else a scan, if the options suit it. */
Status commands_run(const Options *options, GError **error);
