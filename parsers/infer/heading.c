/* A heading is a line of words, shortly before the rows or first in the file, that splits into as
 * many cells as they do. */
#include "parsers/infer/heading.h"

#include "parsers/model/values.h"

enum {
    LINES_ABOVE = 6, /* rules, units and a stray warning may stand between */
    FIRST_LINES = 4, /* a title may stand above a file's heading */
    LEAST_COLUMNS = 2,
    SHORTEST_LABEL = 4 /* letters */
};

static const double MOST_LABELLED = 1.0 / 3; /* of the cells: a table may have a column of notes */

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
            cells[c].start[-1] == ' ' && !strchr("]-|:", cells[c].start[-2]))
            cells[kept - 1] = span_between(cells[kept - 1].start, span_end(cells[c]));
        else
            cells[kept++] = cells[c];
    }
    return kept;
}

static bool is_figure(Span cell) {
    return cell.length > 0 && is_digit(cell.start[cell.length > 1 && strchr("-+[", cell.start[0])]);
}

/* A word and then a number, as in "iter 40" or "loss: 0.3". The digits of "resnet50" are its own.
 */
static bool holds_a_label(Span cell) {
    size_t letters = 0;
    bool after_word = false;
    for (const char *at = cell.start; at < span_end(cell); at++) {
        if (after_word && is_digit(*at))
            return true;
        after_word = strchr(" :=", *at) && (after_word || letters >= SHORTEST_LABEL);
        letters = is_letter(*at) ? letters + 1 : 0;
    }
    return false;
}

/* Of the cells that are not empty. */
static double share_that(bool (*holds)(Span), const Span *cells, size_t count) {
    Mean share = {0};
    for (size_t c = 0; c < count; c++)
        mean_add(&share, holds(cells[c]), cells[c].length > 0);
    return mean_of(share);
}

static bool ends_in_colon(Span cell) {
    return cell.length > 1 && span_end(cell)[-1] == ':' && is_letter(span_end(cell)[-2]);
}

static bool labels_a_later_cell(const Span *cells, size_t count) {
    return share_that(ends_in_colon, cells + 1, count - 1) > 0;
}

/* A line that names its own numbers is no row, whatever it can be split at. */
static bool is_a_row(char separator, const Span *cells, size_t count) {
    if (count < LEAST_COLUMNS)
        return false;
    double least_share = separator == ' ' ? 0.65 : 0.3; /* any sentence has blanks */
    double share = share_that(is_figure, cells, count);
    size_t filled = 0;
    for (size_t c = 0; c < count; c++)
        filled += cells[c].length > 0;
    bool names_one_figure = separator == '|' && filled == 2 && share < 1; /* "| fps | 2581 |" */
    bool names_its_own = separator == ' '
                             ? labels_a_later_cell(cells, count)
                             : share_that(holds_a_label, cells, count) >= MOST_LABELLED;
    return share >= least_share && !names_one_figure && !names_its_own;
}

static Heading *try_line(Span line, Span row) {
    Span names[MOST_HEADINGS];
    Span cells[MOST_HEADINGS];
    for (const char *separator = "\t;,| "; *separator; separator++) {
        size_t count = split_line(*separator, row, cells);
        size_t named = split_line(*separator, line, names);
        named = *separator == ' ' && named > count ? join_close_words(names, named) : named;
        if (named != count || !is_a_row(*separator, cells, count) ||
            !(share_that(is_figure, names, count) <= 0.25) ||
            (*separator == ' ' && labels_a_later_cell(names, count)) ||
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
