/* Shortens paths from the left, and condenses and wraps quoted lines. */
#include "analyzer/report/excerpt.h"

#include "analyzer/report/fields.h"

enum {
    QUOTE_COLUMNS = 70, /* with its line number, a row fits 80 columns */
    QUOTE_ROWS = 3,     /* a line's timing is nearly always within these */
    ELLIPSIS = sizeof "..." - 1,
};

json_t *excerpt_of_path(const char *whole, bool by_folder, glong most) {
    g_autofree char *path = g_strdup(whole);
    char *slash = strrchr(path, '/');
    if (g_utf8_strlen(path, -1) <= most)
        return json_string(path);
    if (slash && by_folder)
        slash[1] = '\0';
    const char *tail = path;
    for (const char *next = NULL;
         g_utf8_strlen(tail, -1) > most && (next = strchr(tail, '/')) && next[1];)
        tail = next + 1;
    glong excess = g_utf8_strlen(tail, -1) - most;
    return excess > 0 ? json_sprintf("...%s", g_utf8_offset_to_pointer(tail, excess + ELLIPSIS))
                      : json_string(tail);
}

/* Bars and padding shrink to three characters, so that the figures fit. */
static GString *condense(const char *text) {
    GString *out = g_string_new(NULL);
    gunichar last = 0;
    int repeats = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        repeats = c == last && !g_unichar_isalnum(c) ? repeats + 1 : 0;
        last = c;
        if (repeats < (c == ' ' ? 2 : 3))
            g_string_append_unichar(out, c);
    }
    return out;
}

/* Every row opens with a number or with blanks, so no line of a log can close the fence. */
json_t *excerpt_of_lines(const json_t *lines, bool wraps) {
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        g_autoptr(GString) text = condense(tree_text(json_array_get(lines, i), "text"));
        g_string_append_printf(out, "%s%5.0f  ", i ? "\n" : "",
                               tree_number(json_array_get(lines, i), "line"));
        const char *at = text->str;
        for (int row = 1; wraps && g_utf8_strlen(at, -1) > QUOTE_COLUMNS; row++) {
            const char *end = g_utf8_offset_to_pointer(at, QUOTE_COLUMNS - ELLIPSIS);
            const char *blank = g_strrstr_len(at, end - at, " ");
            end = blank && blank - at > QUOTE_COLUMNS / 2 ? blank + 1 : end;
            g_string_append(g_string_append_len(out, at, end - at - (end[-1] == ' ')),
                            row < QUOTE_ROWS ? "\n         " : "...");
            at = row < QUOTE_ROWS ? end : "";
        }
        g_string_append(out, at);
    }
    return json_string(out->str);
}
