/* A heading is a line of words, shortly before the rows or first in the file, that splits into as
 * many cells as they do. */
#include "parsers/infer/heading.h"

enum {
    LINES_ABOVE = 6, /* rules, units and a stray warning may stand between */
    FIRST_LINES = 4, /* a title may stand above a file's heading */
    LEAST_COLUMNS = 2
};

static size_t split(char separator, Span line, const Stamp *stamp, Span *cells) {
    size_t count = span_split(line, separator, cells, MOST_HEADINGS);
    size_t kept = 0;
    for (size_t c = 0; c < count; c++) {
        /* The comma of "10:00:00,123 INFO" is the timestamp's; in a CSV, a cell would end at 123.
         */
        bool continues_stamp = kept > 0 && stamp->kind != CLOCK_NONE &&
                               cells[c].start > stamp->text.start &&
                               cells[c].start < span_end(stamp->text) &&
                               (separator == ' ' || !is_digit(span_end(cells[c])[-1]) ||
                                memchr(cells[c].start, ' ', cells[c].length));
        if (continues_stamp)
            cells[kept - 1] = span_between(cells[kept - 1].start, span_end(cells[c]));
        else
            cells[kept++] = cells[c];
    }
    return kept;
}

size_t heading_split(const Heading *heading, Span row, const Stamp *stamp, Span *cells) {
    return split(heading->separator, row, stamp, cells);
}

static size_t split_line(char separator, Span line, Span *cells) {
    Stamp stamp;
    if (!stamp_find(line, &stamp))
        stamp.kind = CLOCK_NONE;
    return split(separator, line, &stamp, cells);
}

/* "Train Loss   Val Loss": names with one blank inside and more between. */
static size_t join_close_words(Span *cells, size_t count) {
    size_t kept = 0;
    for (size_t c = 0; c < count; c++) {
        if (kept > 0 && cells[c].start == span_end(cells[kept - 1]) + 1 &&
            cells[c].start[-1] == ' ')
            cells[kept - 1] = span_between(cells[kept - 1].start, span_end(cells[c]));
        else
            cells[kept++] = cells[c];
    }
    return kept;
}

/* Of the cells that are not empty. */
static double share_of_numbers(const Span *cells, size_t count) {
    double numbers = 0;
    double filled = 0;
    for (size_t c = 0; c < count; c++) {
        const char *start =
            cells[c].start + (cells[c].length > 1 && strchr("-+[", cells[c].start[0]));
        filled += cells[c].length > 0;
        numbers += cells[c].length > 0 && is_digit(*start);
    }
    return numbers / filled;
}

static bool is_a_row(char separator, const Span *cells, size_t count) {
    double least_share = separator == ' ' ? 0.65 : 0.3; /* any sentence has blanks */
    double share = share_of_numbers(cells, count);
    size_t filled = 0;
    for (size_t c = 0; c < count; c++) {
        filled += cells[c].length > 0;
        if (separator == ' ' && c > 0 && cells[c].length > 1 && span_end(cells[c])[-1] == ':')
            return false; /* it has its own labels */
    }
    bool names_one_figure = separator == '|' && filled == 2 && share < 1; /* "| fps | 2581 |" */
    return count >= LEAST_COLUMNS && share >= least_share && !names_one_figure;
}

static Heading *try_line(Span line, Span row) {
    Span names[MOST_HEADINGS];
    Span cells[MOST_HEADINGS];
    for (const char *separator = "\t;,| "; *separator; separator++) {
        size_t count = split_line(*separator, row, cells);
        size_t named = split_line(*separator, line, names);
        named = *separator == ' ' && named > count ? join_close_words(names, named) : named;
        if (named != count || !is_a_row(*separator, cells, count) ||
            !(share_of_numbers(names, count) <= 0.25) ||
            span_letters_hash(line) == span_letters_hash((Span){"", 0}))
            continue;
        Heading *heading = g_new(Heading, 1);
        *heading = (Heading){*separator, count, g_new0(char *, count + 1),
                             g_strndup(line.start, line.length)};
        for (size_t c = 0; c < count; c++)
            heading->names[c] = g_strndup(names[c].start, names[c].length);
        return heading;
    }
    return NULL;
}

Heading *heading_find(const Backlog *backlog, guint first, Span row) {
    Span cells[MOST_HEADINGS];
    bool tabular = false;
    for (const char *separator = "\t;,| "; *separator; separator++) {
        size_t count = split_line(*separator, row, cells);
        tabular |= is_a_row(*separator, cells, count);
    }
    Heading *heading = NULL;
    for (guint above = 1; tabular && !heading && above <= MIN(first, (guint)LINES_ABOVE); above++)
        heading = try_line(backlog_at(backlog, first - above)->text, row);
    for (guint i = 0; tabular && !heading && i < MIN(first, (guint)FIRST_LINES); i++)
        heading = try_line(backlog_at(backlog, i)->text, row);
    return heading;
}

Heading *heading_copy(const Heading *heading) {
    return heading ? g_memdup2(&(Heading){heading->separator, heading->count,
                                          g_strdupv(heading->names), g_strdup(heading->text)},
                               sizeof *heading)
                   : NULL;
}

void heading_free(Heading *heading) {
    if (heading) {
        g_strfreev(heading->names);
        g_free(heading->text);
        g_free(heading);
    }
}
