/* Rows (a JSON array of objects) as aligned text, CSV or JSON. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* A list of these ends with a NULL key. */
typedef struct {
    const char *key;
    const char *heading;
    const char *unit; /* one of units.h, or NULL for the value as it is */
} TableColumn;

void table_append_text(GString *out, const json_t *rows, const TableColumn *columns);

/* With NULL for `columns`, those of the first row. Caller frees. */
char *table_csv(const json_t *rows, const TableColumn *columns);

/* Quoted if need be, and never a formula to a spreadsheet. */
void table_append_csv_text(GString *out, const char *text);

/* Caller frees. */
char *table_json(const json_t *value);
