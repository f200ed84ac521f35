/* A small Mustache that writes Markdown. docs/reports.md lists the tags. A string is written as a
 * code span unless the tag says otherwise, so text from a log can never become markup. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#define MUSTACHE_ERROR g_quark_from_static_string("stallscan-template")

/* The error's message opens with the line, counted from `first_line`: "12: ...". */
bool mustache_check(const char *text, int first_line, GError **error);

/* Calls `visit` with the name in each tag that has one: "a.b" of {{a.b:time}}, or a partial's. */
typedef void (*TagVisitor)(void *context, const char *name, bool is_partial, const char *place);
void mustache_visit(const char *text, TagVisitor visit, void *context);

/* `text` must have passed the check. Names are looked up in `scopes`, last first. `partials` maps
 * a name to its text, and may be NULL. Caller frees. */
char *mustache_render(const char *text, const json_t *const *scopes, size_t scope_count,
                      GHashTable *partials);

/* Splits rendered text into its "- " items, each on one line, leaving out the empty ones. What
 * stands before the first item goes to `lead`, if that is not NULL. Caller frees both. */
json_t *mustache_items(const char *rendered, char **lead);
