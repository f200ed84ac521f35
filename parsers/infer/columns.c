/* Cuts lines into numbers and their labels. */
#include "parsers/infer/columns.h"

#include "parsers/text/clock.h"
#include "parsers/text/number.h"

#include <math.h>

enum {
    MOST_COLUMNS = 64,
    LONGEST_LEAD = 32,
    LONGEST_UNIT = 24
};

typedef struct {
    Span text; /* with its time unit */
    Span lead; /* since the number or timestamp before */
    double value;
    bool whole, scaled, has_time_unit, after_stamp;
} Token;

static void column_free(gpointer data) {
    Column *column = data;
    g_free(column->label);
    g_free(column->unit);
    g_free(column->lead);
    g_array_unref(column->values);
    g_free(column);
}

static Column *column_add(GPtrArray *columns, Span label, Span unit) {
    Column *column = g_new0(Column, 1);
    column->label = g_ascii_strdown(label.start, (gssize)label.length);
    column->unit = g_ascii_strdown(unit.start, (gssize)unit.length);
    column->whole = true;
    column->values = g_array_new(FALSE, FALSE, sizeof(double));
    g_ptr_array_add(columns, column);
    return column;
}

/* The digits of "top1" and "loss_0" belong to the word; those of "Epoch12" and "E3" do not. */
static bool is_inside_word(const Catalog *catalog, Span line, const char *at) {
    const char *word = at;
    while (word > line.start && (is_letter(word[-1]) || word[-1] == '_' || word[-1] == '@'))
        word--;
    return word < at && !catalog_lists(catalog, LIST_COUNTER_WORDS, span_between(word, at));
}

/* Where decimals have points, a comma only ever groups thousands. */
static const char *end_of_number(const char *at, const char *end, bool pointed) {
    for (;; at++) {
        while (at < end && is_digit(*at))
            at++;
        bool digit_next = at + 1 < end && is_digit(at[1]);
        bool thousands = end - at >= 4 && is_digit(at[2]) && is_digit(at[3]) &&
                         (end - at == 4 || !is_digit(at[4]));
        if (!digit_next || !(*at == '.' || *at == ':' || (*at == ',' && (!pointed || thousands))))
            break;
    }
    if (end - at >= 2 && (*at | 0x20) == 'e' &&
        (is_digit(at[1]) || (end - at > 2 && strchr("+-", at[1]) && is_digit(at[2])))) {
        for (at += 2; at < end && is_digit(*at);)
            at++;
    }
    return at;
}

static Token read_token(const char *at, const char *end, bool pointed) {
    Token token = {.text = span_between(at, end_of_number(at, end, pointed))};
    token.has_time_unit = span_contains(token.text, ":");
    for (;;) {
        const char *unit =
            span_end(token.text) + (span_end(token.text) < end && *span_end(token.text) == ' ');
        size_t length = 0;
        double seconds = number_time_unit(span_between(unit, end), &length);
        const char *next = unit + length;
        bool is_label = next < end && (*next == ':' || *next == '=') && unit > span_end(token.text);
        if (seconds == 0 || is_label || (length == 1 && seconds > 1 && unit > span_end(token.text)))
            break;
        token.text = span_between(at, next);
        token.has_time_unit = true;
        next += next < end && *next == ' ';
        if (seconds < 60 || next >= end || !is_digit(*next))
            break;
        token.text = span_between(at, end_of_number(next, end, pointed));
    }
    const char *suffix = span_end(token.text);
    token.scaled = !token.has_time_unit && suffix < end && strchr("kK", *suffix) &&
                   (suffix + 1 == end || !is_letter(suffix[1]));
    token.text.length += token.scaled;
    Number number;
    token.value =
        number_parse(token.text, pointed ? COMMA_GROUPS_THOUSANDS : COMMA_IS_DECIMAL, &number)
            ? number.value
            : NAN;
    token.whole = !token.has_time_unit && (number.quantum == 1 || token.scaled);
    return token;
}

static bool has_decimal_point(Span line) {
    for (size_t i = 1; i + 1 < line.length; i++) {
        if (line.start[i] == '.' && is_digit(line.start[i - 1]) && is_digit(line.start[i + 1]))
            return true;
    }
    return false;
}

static size_t tokenise(Lexicon lexicon, Span line, Token *tokens) {
    const char *end = span_end(line);
    const char *lead = line.start;
    Stamp stamp = {0};
    bool stamped = lexicon_stamp(lexicon, line, &stamp);
    bool pointed = has_decimal_point(stamped && stamp.text.start - line.start < 8
                                         ? span_between(span_end(stamp.text), end)
                                         : line) ||
                   !span_contains(line, ",");
    bool after_stamp = false;
    size_t count = 0;
    for (const char *at = line.start; at < end && count < MOST_COLUMNS; at++) {
        if (stamped && at >= stamp.text.start) {
            lead = MAX(span_end(stamp.text), at);
            at = lead - 1;
            after_stamp = true;
            stamped = stamp_find(span_between(lead, end), &stamp) && stamp.month;
        } else if (is_digit(*at) && is_inside_word(lexicon.catalog, line, at)) {
            while (at + 1 < end && is_digit(at[1]))
                at++;
        } else if (is_digit(*at)) {
            Token token = read_token(at, end, pointed);
            token.lead = span_between(lead, at);
            token.after_stamp = after_stamp;
            tokens[count++] = token;
            after_stamp = false;
            lead = span_end(token.text);
            at = lead - 1;
        }
    }
    return count;
}

static bool is_divider(const char *at) {
    return strchr(",|;\t)]", *at) ||
           (at[0] == ' ' && (at[1] == ' ' || (at[1] == '-' && at[2] == ' ')));
}

/* The last phrase of a token's lead, with the marks after it; empty if the lead has no words. */
static Span label_of(const Token *token) {
    const char *end = span_end(token->lead);
    const char *start = end;
    while (start > token->lead.start && !is_letter(start[-1]))
        start--;
    if (start == token->lead.start)
        return (Span){end, 0};
    while (start > token->lead.start && end - start < LONGEST_LEAD && !is_divider(start - 1))
        start--;
    while (start > token->lead.start && is_letter(start[-1]))
        start--;
    while (!is_letter(*start))
        start++;
    return span_between(start, end);
}

/* What follows a number and is not the next one's label: "it/s", "ms/batch", "sec/step". */
static Span unit_of(const Token *token, const char *end) {
    const char *start = span_end(token->text);
    while (start > token->text.start && !is_digit(start[-1]))
        start--;
    const char *at = start;
    while (at < end && (*at == ' ' || *at == '(') && at - start < 2)
        at++;
    while (at < end && at - start < LONGEST_UNIT &&
           (is_letter(*at) || *at == '/' ||
            (*at == ' ' && (at[-1] == '/' || at[1] == '/' || g_str_has_prefix(at, " per ") ||
                            (at - start > 3 && g_str_has_prefix(at - 3, "per "))))))
        at++;
    bool labels_the_next = at < end && (*at == ':' || *at == '=' || *at == '_');
    return span_between(start, labels_the_next ? span_end(token->text) : at);
}

static void append_literal(GString *pattern, Span text) {
    for (const char *at = text.start; at < span_end(text); at++) {
        if (g_ascii_isspace(*at)) {
            if (!g_str_has_suffix(pattern->str, "\\s*"))
                g_string_append(pattern, "\\s*");
        } else if ((uint8_t)*at > 126 || *at < ' ') {
            g_string_append_printf(pattern, "\\x%02X", (uint8_t)*at);
        } else if (*at != '-' || at + 1 < span_end(text)) {
            g_string_append_printf(pattern, strchr("\\^$.|?*+()[]{}", *at) ? "\\%c" : "%c", *at);
        } else {
            g_string_append(pattern, "-?");
        }
    }
    if (!g_str_has_suffix(pattern->str, "\\s*"))
        g_string_append(pattern, "\\s*"); /* padding shrinks as a counter grows */
}

static void add_token_column(GPtrArray *columns, const Token *token, const char *line_end) {
    Span label = label_of(token);
    Column *column = column_add(columns, label, unit_of(token, line_end));
    bool first = columns->len == 1;
    bool is_total = span_is(span_trim(token->lead), "of");
    label.length = is_total ? 0 : label.length;
    column->anchored = label.length > 0 || token->after_stamp || first;
    GString *lead = g_string_new(
        label.length > 0     ? "(?<![A-Za-z_])"
        : token->after_stamp ? "\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?+(?:Z| ?[-+]\\d\\d:?\\d\\d| ?[AP]M)?+"
        : first              ? "^"
                             : "");
    append_literal(lead, label.length > 0 ? label : token->lead);
    column->lead = g_string_free(lead, FALSE);
    Span marks = span_trim(token->lead);
    column->joint = (char)(is_total ? '/' : marks.length > 0 ? span_end(marks)[-1] : ' ');
    column->has_time_unit = token->has_time_unit;
    column->scaled = token->scaled;
}

static void column_append(Column *column, double value, bool whole) {
    g_array_append_val(column->values, value);
    column->whole &= whole || isnan(value);
}

GPtrArray *columns_from_labels(Lexicon lexicon, const Shape *shape) {
    GPtrArray *columns = g_ptr_array_new_with_free_func(column_free);
    Token model[MOST_COLUMNS];
    Token tokens[MOST_COLUMNS];
    uint64_t wordings[MOST_COLUMNS];
    size_t model_count = tokenise(lexicon, shape_example(shape), model);
    for (size_t c = 0; c < model_count; c++) {
        add_token_column(columns, &model[c], span_end(shape_example(shape)));
        wordings[c] = span_letters_hash(label_of(&model[c]));
    }
    for (guint i = 0; i < shape->lines->len; i++) {
        size_t count = tokenise(lexicon, shape_line(shape, i), tokens);
        size_t next = 0;
        for (size_t c = 0; c < model_count;
             c++) { /* by label, since "nan" and optional fields shift positions */
            size_t found = next;
            while (found < count && span_letters_hash(label_of(&tokens[found])) != wordings[c])
                found++;
            column_append(columns->pdata[c], found < count ? tokens[found].value : NAN,
                          found < count && tokens[found].whole);
            next = found < count ? found + 1 : next;
        }
    }
    return columns;
}

static char separator_of(const Shape *shape) {
    Span cells[MOST_COLUMNS];
    for (const char *separator = "\t;,| "; shape->header && *separator; separator++) {
        size_t count = span_split(span_of(shape->header), *separator, cells, MOST_COLUMNS);
        if ((count > 1 || *separator == ' ') &&
            count == span_split(shape_example(shape), *separator, cells, MOST_COLUMNS))
            return *separator;
    }
    return '\0';
}

static double cell_value(Span cell, bool *whole, bool *has_time_unit) {
    Stamp stamp;
    if (cell.length == 0 || !is_digit(cell.start[0]) || (stamp_find(cell, &stamp) && stamp.month))
        return NAN;
    Token token = read_token(cell.start, span_end(cell), has_decimal_point(cell));
    *whole = token.value == floor(token.value);
    *has_time_unit |= token.has_time_unit;
    return token.value;
}

GPtrArray *columns_from_header(const Shape *shape) {
    char separator = separator_of(shape);
    if (!separator)
        return NULL;
    Span cells[MOST_COLUMNS];
    size_t count = span_split(span_of(shape->header), separator, cells, MOST_COLUMNS);
    GPtrArray *columns = g_ptr_array_new_with_free_func(column_free);
    g_autofree char *cell =
        separator == ' ' ? g_strdup("\\S+\\s+")
                         : g_strdup_printf("(?: *\"[^\"]*\" *|[^%c]*)[%c]", separator, separator);
    for (size_t c = 0; c < count; c++) {
        Column *column = column_add(columns, cells[c], (Span){"", 0});
        /* The look-ahead leaves each column's pattern standing at the start of the line. */
        column->lead = g_strdup_printf("(?= *(?:%s){%zu}[ \"]*", cell, c);
        column->separator = separator;
    }
    for (guint i = 0; i < shape->lines->len; i++) {
        size_t found = span_split(shape_line(shape, i), separator, cells, MOST_COLUMNS);
        for (size_t c = 0; c < count; c++) {
            Column *column = columns->pdata[c];
            bool whole = false;
            double value =
                found == count ? cell_value(cells[c], &whole, &column->has_time_unit) : NAN;
            column_append(column, value, whole);
        }
    }
    return columns;
}

static const char *number_pattern(const Column *column) {
    if (column->scaled)
        return "{number}[kK]?";
    if (column->separator == ',')
        return "(?<=\")[^\"]+|\\d[^,]*";
    return column->whole && !column->separator ? "{count}" : "{duration}";
}

char *columns_pattern(const GPtrArray *columns) {
    const Column *first = columns->pdata[0];
    bool table = first->separator != '\0';
    GString *pattern = g_string_new(table ? "^" : "");
    bool started = false;
    for (guint c = 0; c < columns->len; c++) {
        const Column *column = columns->pdata[c];
        bool needed = column->field != NULL;
        for (guint later = c + 1;
             !table && later < columns->len && !((Column *)columns->pdata[later])->anchored;
             later++) {
            needed |= ((Column *)columns->pdata[later])->field != NULL;
        }
        if (!needed)
            continue;
        g_string_append_printf(pattern, "%s%s", column->anchored && started ? ".*?" : "",
                               column->lead);
        if (column->field) {
            g_string_append_printf(pattern, "(?<%s>%s)%s", column->field, number_pattern(column),
                                   table ? ")" : "");
        } else {
            g_string_append(pattern, number_pattern(column));
        }
        started = true;
    }
    return g_string_free(g_string_append(pattern, table ? "." : ""), FALSE);
}
