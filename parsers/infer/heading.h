/* The line that names a table's columns: in CSV, TSV, a Markdown table or aligned text. */
#pragma once

#include "parsers/io/backlog.h"
#include "parsers/text/clock.h"

enum {
    MOST_HEADINGS = 96
};

typedef struct {
    char separator; /* ' ' for any run of blanks */
    size_t count;
    GStrv names;
    char *text; /* the whole line */
} Heading;

/* The heading of the table to which `row` belongs, whose first row is at `first`; or NULL. */
Heading *heading_find(const Backlog *backlog, guint first, Span row);
Heading *heading_copy(const Heading *heading);
void heading_free(Heading *heading);

/* Returns the count of the row's cells. `stamp` is the row's, which counts as one cell. */
size_t heading_split(const Heading *heading, Span row, const Stamp *stamp, Span *cells);
