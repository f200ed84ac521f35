/* Warns of names that mean nothing in a rule or a template, which would print as a gap.
 * Each warning has the file and the line. The program checks only when it is given pages, and
 * the tests give it the built-in ones. */
#pragma once

#include "parsers/formats/catalog.h"
#include "rules/engine.h"

void spelling_check_rules(const RuleBook *book, const Catalog *catalog, Engine *engine);

/* Its tags may name `fields`, any figure or fact, and the keys of `partials`. */
void spelling_check_template(const char *path, const char *text, char **fields,
                             const Catalog *catalog, GHashTable *partials);
