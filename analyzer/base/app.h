/* What every part of the program shares. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define STALLSCAN_VERSION "0.2.0"

/* Raise it when a change of the C changes results: stored runs are then redone. A changed page
 * needs nothing, since the analysis is also named by a digest of the pages. */
#define ANALYSIS_VERSION 6

#define APP_ERROR g_quark_from_static_string("stallscan")

/* Sets `error` and returns false, so that a failure is one statement. */
G_GNUC_PRINTF(2, 3) bool app_fail(GError **error, const char *format, ...);

/* One line on standard error, with nothing in it that a terminal would act on. */
G_GNUC_PRINTF(1, 2) void app_say(const char *format, ...);
