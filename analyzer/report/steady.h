/* The page of a run that has no fault to lead with. */
#pragma once

#include "parsers/formats/catalog.h"

#include <jansson.h>

/* Adds the fields under "A run without a fault" in fields.md. Needs `main` and `ending`. */
void steady_add(json_t *run, const Catalog *catalog);
