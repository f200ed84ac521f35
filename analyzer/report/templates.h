/* The report's layout and wording: the files of templates/, or the user's in their place. */
#pragma once

#include "analyzer/pages/page.h"
#include "parsers/formats/catalog.h"

#include <jansson.h>

typedef struct {
    GHashTable *texts; /* by name, without ".md" */
    Page *seen;        /* a section for each pattern, which says what was measured */
} Templates;

/* `folder` may be NULL. Warns of each tag in it that names no field, figure or fact. */
Templates *templates_load(const char *folder, const Catalog *catalog, GError **error);
void templates_free(Templates *templates);

/* Caller frees. */
char *templates_render(const Templates *templates, const char *name, const json_t *scope);

/* The names in fields.md. Caller frees. */
GStrv templates_fields(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Templates, templates_free)
