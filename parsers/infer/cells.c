/* One walk along the line, past words and timestamps, from number to number. */
#include "parsers/infer/cells.h"

#include "parsers/base/limits.h"

enum {
    LONGEST_LABEL = 36,
    LONGEST_UNIT = 24
};

typedef struct {
    Lexicon lexicon;
    Cells *cells;
    CommaRole comma;
    Stamp stamp;      /* the next on the line */
    const char *lead; /* where the text before the next number begins */
    Span heading;     /* of the table's cell that is being read; else empty */
    size_t first;     /* that cell's first number */
} Scan;

static bool is_wordy(char c) {
    return is_letter(c) || (uint8_t)c > 127;
}

/* Where decimals have points, a comma is none. */
static CommaRole comma_role(Span text) {
    const char *end = span_end(text);
    for (const char *at = text.start; at < end && (at = memchr(at, '.', (size_t)(end - at)));
         at++) {
        if (at > text.start && at + 1 < end && is_digit(at[-1]) && is_digit(at[1]))
            return COMMA_IS_NO_POINT;
    }
    return COMMA_GROUPS_THOUSANDS;
}

static bool is_divider(const char *at) {
    return strchr(",|;\t)]{", *at) ||
           (at[0] == ' ' && (at[1] == ' ' || (at[1] == '-' && at[2] == ' ')));
}

/* The last phrase before a number, with the marks after it; empty if there are no words. */
static Span label_in(Span lead) {
    const char *end = span_end(lead);
    const char *start = end;
    while (start > lead.start && !is_wordy(start[-1]))
        start--;
    if (start == lead.start)
        return (Span){end, 0};
    for (const char *words_end = start;
         start > lead.start && words_end - start < LONGEST_LABEL && !is_divider(start - 1);)
        start--;
    while (start > lead.start && is_wordy(start[-1]))
        start--;
    while (!is_wordy(*start))
        start++;
    return span_between(start, end);
}

/* What follows a number and is not the next one's label: "it/s", "ms / batch", "sec per step". */
static Span unit_after(const char *digits_end, const char *end) {
    const char *at = digits_end;
    if (at < end && *at == '%')
        return (Span){at, 1};
    while (at < end && (*at == ' ' || *at == '(') && at - digits_end < 2)
        at++;
    const char *start = at;
    while (at < end && at - start < LONGEST_UNIT &&
           (is_wordy(*at) || *at == '/' ||
            (*at == ' ' && at > start &&
             (at[-1] == '/' || at[1] == '/' || g_str_has_prefix(at, " per ") ||
              (at - start > 3 && g_str_has_prefix(at - 3, "per "))))))
        at++;
    bool labels_the_next = start > digits_end && at < end &&
                           (*at == ':' || *at == '=' || *at == '_' ||
                            (*at == ' ' && (is_digit(at[1]) || at[1] == ':' || at[1] == '=')));
    bool leads_to_total = *start == '/' && !is_wordy(at[-1]);
    return span_between(start, labels_the_next || leads_to_total ? start : at);
}

static uint64_t key_for(const Scan *scan, const Cell *cell) {
    const Cells *cells = scan->cells;
    uint64_t words = span_letters_hash(cell->label);
    uint64_t key = words != span_letters_hash((Span){"", 0}) ? words
                   : cells->count > 0 ? cells->at[cells->count - 1].key * 31 + 1
                                      : 1;
    for (size_t c = 0; c < cells->count; c++)
        key += cells->at[c].key == key;
    return key;
}

/* "hr: 0  min: 8  sec: 32" is one length of time. Returns whether the cell was a part of one. */
static bool join_parts_of_time(Cell *before, const Cell *cell) {
    double small = seconds_in_unit(cell->label);
    double large = small > 0 ? seconds_in_unit(before->label) : 0;
    if (large < 60 * small || small == 0 || cell->quantity.is_duration ||
        cell->label.start[1] == ':')
        return false;
    Number whole = before->quantity.number;
    before->quantity.number = (Number){whole.value * (before->quantity.is_duration ? 1 : large) +
                                           cell->quantity.number.value * small,
                                       cell->quantity.number.quantum * small};
    before->quantity.is_duration = true;
    return true;
}

/* Returns the end of the number. */
static const char *add_cell(Scan *scan, const char *start, const char *end) {
    Cells *cells = scan->cells;
    Cell *cell = &cells->at[cells->count];
    Span lead = span_between(MIN(scan->lead, start), start); /* "nan" may have passed for a unit */
    Span marks = span_trim(lead);
    bool is_total = span_is(marks, "of");
    *cell = (Cell){.label = cells->count == scan->first && scan->heading.length ? scan->heading
                            : is_total                                          ? (Span){start, 0}
                                                                                : label_in(lead),
                   .joint = (char)(is_total           ? '/'
                                   : marks.length > 0 ? span_end(marks)[-1]
                                                      : ' '),
                   .quantity = {.number = {NAN, 1}}};
    const char *after = is_letter(*start)
                            ? start + strlen("nan")
                            : quantity_scan(span_between(start, end), scan->comma, &cell->quantity);
    const char *digits_end = after;
    while (digits_end > start && !is_digit(digits_end[-1]) && !is_letter(*start))
        digits_end--;
    cell->unit = unit_after(digits_end + cell->quantity.is_scaled, end);
    if (cell->unit.length == 0 && cell->quantity.is_duration && after > digits_end &&
        *after == '/' && *digits_end == ' ') {
        after = quantity_scan(span_between(start, digits_end), scan->comma,
                              &cell->quantity); /* "lr 0.1 ms/batch 428" */
    }
    if (cell->joint == '-' && start - lead.start >= 1 && start[-1] == '-' &&
        (lead.length > 1 ? !is_wordy(start[-2]) : cells->count == scan->first))
        cell->quantity.number.value *= -1;
    bool own_unit = (cell->quantity.is_duration && cell->unit.start < after) ||
                    memchr(cell->unit.start, '/', cell->unit.length) || cell->unit.start == after;
    scan->lead = own_unit ? MAX(after, cell->unit.length ? span_end(cell->unit) : after) : after;
    Cell *before = cells->count > scan->first ? cell - 1 : NULL;
    if (!before || !join_parts_of_time(before, cell)) {
        cell->key = key_for(scan, cell);
        cells->count++;
    }
    return after;
}

/* Returns the end of the word. The digits of "top1" and "loss_0" are part of it; those of
 * "Epoch12" are not. */
static const char *pass_word(const Scan *scan, const char *start, const char *end) {
    const char *at = start;
    while (at < end && is_letter(*at))
        at++;
    const char *digits = at + (at < end && (*at == '_' || *at == '@'));
    if (digits < end && is_digit(*digits) &&
        catalog_lists(scan->lexicon.catalog, LIST_COUNTER_WORDS, span_between(start, at)))
        return digits;
    while (at < end && (is_letter(*at) || is_digit(*at) || *at == '_' || *at == '@' ||
                        (*at == '.' && is_digit(at[-1]) && is_digit(at[1]))))
        at++;
    return at;
}

static void scan_text(Scan *scan, Span text) {
    const char *end = span_end(text);
    scan->lead = text.start;
    scan->first = scan->cells->count;
    for (const char *at = text.start; at < end && scan->cells->count < MOST_CELLS;) {
        if (scan->stamp.kind != CLOCK_NONE && at >= scan->stamp.text.start) {
            at = scan->lead = MIN(MAX(span_end(scan->stamp.text), at), end);
            if (!stamp_find(span_between(at, end), &scan->stamp) || !scan->stamp.month)
                scan->stamp.kind = CLOCK_NONE;
        } else if (is_digit(*at)) {
            at = add_cell(scan, at, end);
        } else if (is_letter(*at)) {
            Span word = span_between(at, pass_word(scan, at, end));
            at = word.length == 3 && (span_is(word, "nan") || span_is(word, "inf"))
                     ? add_cell(scan, at, end)
                     : span_end(word);
        } else {
            at++;
        }
    }
}

/* "1.700" or "1 700", in a table whose decimals have commas. */
static bool is_grouped(Span cell) {
    if (cell.length <= 4 || cell.start[0] == '0' || span_contains(cell, ":"))
        return false;
    char mark = span_end(cell)[-4];
    return mark == '.' || (is_digit(cell.start[0]) && (mark == ' ' || (uint8_t)mark > 127));
}

static void scan_row(Scan *scan, const Heading *heading, Span line) {
    Span texts[MOST_HEADINGS];
    size_t count = heading_split(heading, line, &scan->stamp, texts);
    bool decimal_commas = heading->separator == ';' && span_contains(line, ",");
    for (size_t c = 0; count == heading->count && c < count; c++) {
        size_t before = scan->cells->count;
        scan->heading = span_of(heading->names[c]);
        scan->comma = heading->separator == ',' ? COMMA_GROUPS_THOUSANDS
                      : !decimal_commas         ? scan->comma
                      : span_contains(texts[c], ",") || !is_grouped(texts[c])
                          ? COMMA_IS_DECIMAL
                          : ANY_MARK_GROUPS_THOUSANDS;
        scan_text(scan, texts[c]);
        for (size_t i = before; i < scan->cells->count; i++)
            scan->cells->at[i].key = (c + 1) * MOST_CELLS + i - before;
    }
}

void cells_read(Lexicon lexicon, const Heading *heading, Span line, Cells *cells) {
    line = span_head(line, LIMIT_MATCHED_BYTES);
    cells->count = 0;
    if (!lexicon_stamp(lexicon, line, &cells->stamp))
        cells->stamp.kind = CLOCK_NONE;
    Scan scan = {.lexicon = lexicon, .cells = cells, .stamp = cells->stamp};
    scan.comma = comma_role(
        cells->stamp.kind ? span_between(span_end(cells->stamp.text), span_end(line)) : line);
    if (heading) {
        scan_row(&scan, heading, line);
    } else {
        scan_text(&scan, line);
    }
}
