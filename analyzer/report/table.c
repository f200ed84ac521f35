/* Writes rows of JSON objects as aligned text, CSV or JSON. */
#include "analyzer/report/table.h"

#include "analyzer/report/layout.h"
#include "parsers/text/span.h"
#include "rules/units.h"

static char *cell_text(const json_t *value, const char *unit) {
    if (json_is_number(value) && unit)
        return units_format(unit, json_number_value(value));
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return g_strdup_printf("%.14g", json_real_value(value));
    return json_is_string(value) ? span_to_text(span_of(json_string_value(value))) : g_strdup("");
}

void table_append_text(GString *out, const json_t *rows, const TableColumn *columns) {
    size_t count = 0;
    while (columns[count].key)
        count++;
    g_autofree glong *widths = g_new0(glong, count + 1);
    for (int writing = 0; writing <= 1; writing++) {
        for (size_t r = 0; r <= json_array_size(rows); r++) {
            for (size_t c = 0; c < count; c++) {
                g_autofree char *text =
                    r == 0 ? g_strdup(columns[c].heading)
                           : cell_text(json_object_get(json_array_get(rows, r - 1), columns[c].key),
                                       columns[c].unit);
                widths[c] = MAX(widths[c], layout_width(text));
                if (writing)
                    g_string_append_printf(out, "%s%*s", text,
                                           (int)(widths[c] - layout_width(text)) + 2, "");
            }
            while (writing && out->len > 0 && out->str[out->len - 1] == ' ')
                g_string_truncate(out, out->len - 1);
            g_string_append(out, writing ? "\n" : "");
        }
    }
}

void table_append_csv_text(GString *out, const char *text) {
    char first = text[strspn(text, " ")];
    bool quoted = strpbrk(text, ",;\"") != NULL;
    g_string_append_printf(out, "%s%s", quoted ? "\"" : "",
                           first && strchr("=+-@", first) ? "'" : "");
    for (; *text; text++)
        g_string_append_len(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    g_string_append(out, quoted ? "\"" : "");
}

char *table_csv(const json_t *rows, const TableColumn *columns) {
    json_t *first = json_array_get(rows, 0);
    g_autofree TableColumn *own = g_new0(TableColumn, json_object_size(first) + 1);
    size_t count = 0;
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at))
        own[count++].key = json_object_iter_key(at);
    columns = columns ? columns : own;
    GString *out = g_string_new(NULL);
    for (size_t r = 0; columns[0].key && r <= json_array_size(rows); r++) {
        for (const TableColumn *column = columns; column->key; column++) {
            const json_t *value =
                r == 0 ? NULL : json_object_get(json_array_get(rows, r - 1), column->key);
            g_autofree char *text = r == 0 ? g_strdup(column->key) : cell_text(value, NULL);
            if (json_is_number(value)) {
                g_string_append(out, text);
            } else {
                table_append_csv_text(out, text);
            }
            g_string_append_c(out, column[1].key ? ',' : '\n');
        }
    }
    return g_string_free(out, FALSE);
}

char *table_json(const json_t *value) {
    char *dumped = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    char *text = g_strconcat(dumped, "\n", NULL);
    free(dumped);
    return text;
}
