/* The report's layout and wording: the built-in files of templates/, or the user's in their place.
 */
#pragma once

#include "analyzer/pages/page.h"

#include <jansson.h>

typedef struct {
    GHashTable *texts; /* by name, without ".md" */
    Page *seen;        /* a section for each pattern, which says what was measured */
} Templates;

/* `folder` may be NULL. */
Templates *templates_load(const char *folder, GError **error);
void templates_free(Templates *templates);

/* `outer` may be NULL. Caller frees. */
char *templates_render(const Templates *templates, const char *name, const json_t *outer,
                       const json_t *scope);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Templates, templates_free)
