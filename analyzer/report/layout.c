/* Refills paragraphs, aligns tables and colours the result for a terminal. */
#include "analyzer/report/layout.h"

#include <stdbool.h>
#include <string.h>

enum {
    MOST_TABLE_COLUMNS = 16 /* more than fit the width of a report */
};

glong layout_width(const char *text) {
    glong width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
    return width;
}

/* A word runs to the next blank outside a code span. */
static const char *end_of_word(const char *at) {
    while (*at && *at != ' ') {
        size_t ticks = strspn(at, "`");
        const char *close = at + MAX(ticks, 1);
        while (ticks > 0 && (close = strchr(close, '`')) && strspn(close, "`") != ticks)
            close += strspn(close, "`");
        at = close ? close + ticks : at + ticks;
    }
    return at;
}

/* A figure keeps its unit on its line. */
static const char *end_with_unit(const char *at) {
    static const char *const units[] = {"s", "ms",  "min", "h",   "MHz", "C",
                                        "W", "MiB", "GiB", "KiB", NULL};
    const char *end = end_of_word(at);
    size_t letters = *end && g_ascii_isdigit(end[-1]) ? strspn(end + 1, "smhinMHzCWBGK") : 0;
    g_autofree char *next = g_strndup(end + (letters > 0), letters);
    return letters > 0 && !g_ascii_isalpha(end[1 + letters]) && g_strv_contains(units, next)
               ? end_of_word(end + 1)
               : end;
}

/* At the start of a line these would begin a list, a heading or a fence. */
static bool could_open_block(const char *word) {
    size_t digits = strspn(word, "0123456789");
    return strchr("-+#>=|~<", word[0]) || g_str_equal(word, "*") || g_str_has_prefix(word, "```") ||
           (digits > 0 && word[digits] && strchr(".)", word[digits]) && !word[digits + 1]);
}

static void fill(GString *out, const char *paragraph) {
    bool item = paragraph[0] == '-' && paragraph[1] == ' ';
    glong column = 0;
    for (const char *at = paragraph + strspn(paragraph, " "); *at; at += strspn(at, " ")) {
        g_autofree char *word = g_strndup(at, (gsize)(end_with_unit(at) - at));
        if (column > 2 && column + 1 + layout_width(word) >
                              LAYOUT_COLUMNS - (could_open_block(word) ? -LAYOUT_COLUMNS : 2)) {
            g_string_append(out, item ? "\n  " : "\n");
            column = item ? 2 : 0;
        } else if (column > 0) {
            g_string_append_c(out, ' ');
            column++;
        }
        g_string_append(out, word);
        column += layout_width(word);
        at += strlen(word);
    }
    g_string_append_c(out, '\n');
}

GStrv layout_split_row(const char *row) {
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    const char *start = row + 1;
    for (const char *at = start; *at; at++) {
        if (*at == '|' && at[-1] != '\\') {
            g_autofree char *cell = g_strndup(start, (gsize)(at - start));
            g_strv_builder_add(cells, g_strstrip(cell));
            start = at + 1;
        }
    }
    return g_strv_builder_end(cells);
}

static void append_padded(GString *out, const char *cell, glong width, bool right, char padding) {
    g_autofree char *pad = g_strnfill((gsize)MAX(width - layout_width(cell), 0), padding);
    g_string_append_printf(out, " %s%s%s |", right ? pad : "", cell, right ? "" : pad);
}

static void align_table(GString *out, char **rows, size_t count) {
    glong widths[MOST_TABLE_COLUMNS] = {0};
    bool right[MOST_TABLE_COLUMNS] = {false};
    for (int writing = 0; writing <= 1; writing++) {
        for (size_t r = 0; r < count && rows[r]; r++) {
            g_auto(GStrv) cells = layout_split_row(rows[r]);
            g_string_append(out, writing ? "|" : "");
            for (size_t c = 0; c < MOST_TABLE_COLUMNS && cells[c]; c++) {
                widths[c] = MAX(widths[c], layout_width(cells[c]));
                right[c] |= r == 1 && g_str_has_suffix(cells[c], ":");
                if (writing)
                    append_padded(out, cells[c], widths[c], right[c], r == 1 ? '-' : ' ');
            }
            g_string_append(out, writing ? "\n" : "");
        }
    }
}

static bool is_fence(const char *line) {
    return g_str_has_prefix(line, "```") && !strchr(line + 3, '`');
}

static bool starts_block(const char *line) {
    return !line[strspn(line, " ")] || is_fence(line) || strchr("#|<", line[0]) ||
           g_str_has_prefix(line, "- ") || g_str_equal(line, "-");
}

/* Writes the block that opens with `line`, and returns the line after it. */
static char **lay_out_block(GString *out, char **line) {
    char **end = line + 1;
    if (is_fence(*line)) {
        while (*end && !is_fence(*end))
            end++;
        for (end += *end != NULL; line < end; line++)
            g_string_append_printf(out, "%s\n", g_strchomp(*line));
    } else if (**line == '|') {
        while (*end && **end == '|')
            end++;
        align_table(out, line, (size_t)(end - line));
    } else if (!(*line)[strspn(*line, " ")]) {
        g_string_append(
            out, out->len == 0 || g_str_has_suffix(out->str + out->len - MIN(out->len, 2), "\n\n")
                     ? ""
                     : "\n");
    } else if (**line == '#' || **line == '<') {
        g_string_append_printf(out, "%s\n", g_strchomp(*line));
    } else {
        g_autoptr(GString) paragraph = g_string_new(*line);
        for (; *end && !starts_block(*end); end++)
            g_string_append_printf(paragraph, " %s", *end);
        if (paragraph->str[strspn(paragraph->str, "- ")])
            fill(out, paragraph->str);
    }
    return end;
}

char *layout_markdown(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *out = g_string_new(NULL);
    for (char **line = lines; *line;)
        line = lay_out_block(out, line);
    if (g_str_has_suffix(out->str, "\n\n"))
        g_string_truncate(out, out->len - 1);
    return g_string_free(out, FALSE);
}

static void append_emphasised(GString *out, const char *line, bool *bold) {
    bool in_code = false;
    for (const char *at = line; *at; at++) {
        in_code ^= *at == '`';
        if (!in_code && at[0] == '*' && at[1] == '*') {
            *bold = !*bold;
            g_string_append(out, *bold ? "\x1B[1m" : "\x1B[0m");
            at++;
        } else {
            g_string_append_c(out, *at);
        }
    }
}

char *layout_in_colour(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *out = g_string_new(NULL);
    bool fenced = false;
    bool bold = false;
    for (char **line = lines; line[0] && line[1]; line++) {
        fenced ^= is_fence(*line);
        if (fenced) {
            g_string_append(out, *line);
        } else if (**line == '#' || **line == '<' || is_fence(*line)) {
            g_string_append_printf(out, **line == '#' ? "\x1B[1;36m%s\x1B[0m" : "%s", *line);
        } else {
            append_emphasised(out, *line, &bold);
        }
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}
