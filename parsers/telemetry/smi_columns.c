/* Matches headings against the lists of formats/nvidia-smi.md, and cells against their units. */
#include "parsers/telemetry/smi_columns.h"

#include "parsers/text/clock.h"

enum {
    MASK_LENGTH = 18, /* "0x" and sixteen digits */
    MOST_CARDS = 16,  /* a bare number below this is an index, and from it a temperature */
    HOTTEST_DEGREES = 110,
    LONGEST_FIGURE = 24,
};

#include "parsers/text/number.h"

#include <math.h>

static const struct {
    List list;
    SmiColumn column;
} HEADINGS[] = {
    {LIST_SMI_TIME, {SMI_TIME, 0}},
    {LIST_SMI_INDEX, {SMI_INDEX, 0}},
    {LIST_SMI_IDENTIFIER, {SMI_IDENTIFIER, 0}},
    {LIST_SMI_NAME, {SMI_NAME, 0}},
    {LIST_SMI_DRIVER, {SMI_DRIVER, 0}},
    {LIST_SMI_UTIL, {GPU_UTIL, 0}},
    {LIST_SMI_MEMORY_USED, {GPU_MEMORY_USED, 0}},
    {LIST_SMI_MEMORY_TOTAL, {GPU_MEMORY_TOTAL, 0}},
    {LIST_SMI_MEMORY_FREE, {SMI_MEMORY_FREE, 0}},
    {LIST_SMI_TEMPERATURE, {GPU_TEMPERATURE, 0}},
    {LIST_SMI_POWER, {GPU_POWER, 0}},
    {LIST_SMI_POWER_LIMIT, {GPU_POWER_LIMIT, 0}},
    {LIST_SMI_CLOCK, {GPU_CLOCK, 0}},
    {LIST_SMI_CLOCK_MAX, {GPU_CLOCK_MAX, 0}},
    {LIST_SMI_REASONS, {GPU_REASONS, 0}},
    {LIST_SMI_POWER_CAP, {SMI_REASON_FLAG, REASON_POWER_CAP}},
    {LIST_SMI_HARDWARE, {SMI_REASON_FLAG, REASON_HARDWARE}},
    {LIST_SMI_SOFT_THERMAL, {SMI_REASON_FLAG, REASON_SOFT_THERMAL}},
    {LIST_SMI_HARD_THERMAL, {SMI_REASON_FLAG, REASON_HARD_THERMAL}},
    {LIST_SMI_POWER_BRAKE, {SMI_REASON_FLAG, REASON_POWER_BRAKE}},
};

static char separator_of(Span line) {
    const char *separator = "\t;,";
    while (separator[1] && !memchr(line.start, *separator, line.length))
        separator++;
    return *separator;
}

size_t smi_split(Span line, char separator, Span *cells) {
    size_t count = span_split(line, separator, cells, SMI_MOST_COLUMNS);
    if (count == 1 && span_trim(line).start[0] == '"')
        count = span_split(cells[0], ',', cells, SMI_MOST_COLUMNS); /* a whole row in one cell */
    return count;
}

/* The heading's place in its list, or -1. */
static int look_up(const Catalog *catalog, Span heading, SmiColumn *column) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = heading.start; at < span_end(heading) && *at != '[' && *at != '('; at++) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(name, g_ascii_tolower(*at));
    }
    g_string_replace(name, "throttlereasons", "eventreasons", 1);
    for (size_t length = name->len; length > 0; length--) {
        if (length < name->len &&
            !catalog_lists(catalog, LIST_SMI_UNITS, span_of(name->str + length)))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(HEADINGS); i++) {
            int place = catalog_place(catalog, HEADINGS[i].list, (Span){name->str, length});
            *column = HEADINGS[i].column;
            if (place >= 0)
                return place;
        }
    }
    *column = (SmiColumn){SMI_IGNORED, 0};
    return -1;
}

bool smi_columns_from_header(SmiColumns *columns, Lexicon lexicon, Span line) {
    if (is_digit(span_trim(line).start[0]) || !lexicon_finds(lexicon, WORD_GPU_HEADING, line) ||
        lexicon_finds(lexicon, WORD_NOT_TELEMETRY, line))
        return false;
    Span cells[SMI_MOST_COLUMNS];
    SmiColumns found = {.separator = separator_of(line)};
    found.count = smi_split(line, found.separator, cells);
    int best[SMI_REASON_FLAG + 1];
    size_t best_at[SMI_REASON_FLAG + 1] = {0};
    bool measures = false;
    for (size_t m = 0; m < G_N_ELEMENTS(best); m++)
        best[m] = -1;
    for (size_t c = 0; c < found.count; c++) {
        int place = look_up(lexicon.catalog, cells[c], &found.at[c]);
        int meaning = found.at[c].meaning;
        if (place < 0 || meaning == SMI_REASON_FLAG)
            continue;
        measures |= meaning < GPU_REASONS || meaning == SMI_MEMORY_FREE;
        bool better = best[meaning] < 0 || place < best[meaning];
        if (best[meaning] >= 0)
            found.at[better ? best_at[meaning] : c].meaning = SMI_IGNORED;
        if (better) {
            best[meaning] = place;
            best_at[meaning] = c;
        }
    }
    if (measures)
        *columns = found;
    return measures;
}

static int meaning_by_unit(Lexicon lexicon, Span cell, const bool *taken) {
    static const struct {
        const char *unit;
        int first, second;
    } units[] = {
        {"%", GPU_UTIL, SMI_IGNORED},
        {"MiB", GPU_MEMORY_USED, GPU_MEMORY_TOTAL},
        {"W", GPU_POWER, GPU_POWER_LIMIT},
        {"MHz", GPU_CLOCK, SMI_IGNORED},
    };
    Number number;
    Stamp stamp;
    if (span_contains(span_head(cell, 2), "0x") && cell.length == MASK_LENGTH)
        return GPU_REASONS;
    if (span_contains(span_head(cell, 4), "GPU-") ||
        (cell.length > 11 && span_contains(cell, ":00.0") && !span_contains(cell, " ")))
        return SMI_IDENTIFIER;
    if (stamp_find(cell, &stamp))
        return SMI_TIME;
    const char *end = number_scan(cell, COMMA_IS_DECIMAL, &number);
    if (!end)
        return lexicon_finds(lexicon, WORD_GPU_MODEL, cell) ? SMI_NAME : SMI_IGNORED;
    Span unit = span_trim(span_between(end, span_end(cell)));
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (span_is(unit, units[i].unit) && *end == ' ')
            return taken[units[i].first] ? units[i].second : units[i].first;
    }
    if (unit.length > 0)
        return SMI_IGNORED;
    if (!isnan(clock_from_unix(number.value)))
        return SMI_TIME;
    return number.quantum != 1 || number.value > HOTTEST_DEGREES ? SMI_IGNORED
           : number.value < MOST_CARDS                           ? SMI_INDEX
                                                                 : GPU_TEMPERATURE;
}

bool smi_columns_from_units(SmiColumns *columns, Lexicon lexicon, Span line) {
    if (!(span_contains(line, " %") || span_contains(line, " M") || span_contains(line, " W")) ||
        lexicon_finds(lexicon, WORD_NOT_TELEMETRY, line))
        return false;
    Span cells[SMI_MOST_COLUMNS];
    SmiColumns found = {.separator = separator_of(line)};
    found.count = smi_split(line, found.separator, cells);
    bool taken[SMI_REASON_FLAG + 1] = {false};
    for (size_t c = 0; c < found.count; c++) {
        int meaning = meaning_by_unit(lexicon, cells[c], taken);
        found.at[c] = (SmiColumn){taken[meaning] ? SMI_IGNORED : meaning, 0};
        taken[meaning] = true;
    }
    bool measures = taken[GPU_MEMORY_USED] || taken[GPU_POWER] || taken[GPU_CLOCK] ||
                    (taken[GPU_UTIL] && (taken[SMI_TIME] || found.count <= 3));
    if (measures)
        *columns = found;
    return measures;
}

bool smi_row_is_ambiguous(Span line) {
    Span cells[SMI_MOST_COLUMNS];
    size_t count = smi_split(line, ',', cells);
    size_t numbers = 0;
    for (size_t c = 0; c < count; c++)
        numbers += cells[c].length > 0 && cells[c].length < LONGEST_FIGURE &&
                   is_digit(cells[c].start[0]) && is_digit(span_end(cells[c])[-1]);
    return numbers >= 3 && numbers + 1 >= count && is_digit(span_trim(line).start[0]) &&
           span_contains(line, ", ");
}
