/* One function for each command. STATUS_FAILED comes with `error` set, or has been explained. */
#pragma once

#include "analyzer/cli/options.h"

typedef enum {
    STATUS_OK,
    STATUS_FINDINGS,
    STATUS_FAILED
} Status;

/* diagnosing.c */
Status command_scan(const Options *options, GError **error);
Status command_compare(const Options *options, GError **error);
Status command_report(const Options *options, GError **error);
Status command_reanalyse(const Options *options, GError **error);

/* browsing.c */
Status command_history(const Options *options, GError **error);
Status command_sql(const Options *options, GError **error);
Status command_merge(const Options *options, GError **error);
Status command_list_pages(const Options *options, GError **error);
