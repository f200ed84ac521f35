/* Makes Markdown pleasant to read raw, without changing what it means. */
#pragma once

#include <glib.h>

enum {
    LAYOUT_COLUMNS = 80
};

/* Refills paragraphs, aligns tables and drops spare blank lines and empty items. Caller frees. */
char *layout_markdown(const char *text);

/* The cells of a table row, which a backslash before '|' does not end. Caller frees. */
GStrv layout_split_row(const char *row);

/* With a terminal's escape codes for headings and bold text. Caller frees. */
char *layout_in_colour(const char *text);

/* Columns that the text takes on a terminal. */
glong layout_width(const char *text);
