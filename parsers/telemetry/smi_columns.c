#include "parsers/telemetry/smi_columns.h"

#include "parsers/text/number.h"

#include <math.h>

/* Headings without units, case or punctuation. Where a file has several, the earlier wins. */
static const struct {
    const char *name;
    SmiColumn column;
} HEADINGS[] = {
    {"timestamp", {SMI_TIME, 0}},
    {"time", {SMI_TIME, 0}},
    {"index", {SMI_INDEX, 0}},
    {"gpuindex", {SMI_INDEX, 0}},
    {"gpuid", {SMI_INDEX, 0}},
    {"gpu", {SMI_INDEX, 0}},
    {"pcibusid", {SMI_IDENTIFIER, 0}},
    {"gpubusid", {SMI_IDENTIFIER, 0}},
    {"uuid", {SMI_IDENTIFIER, 0}},
    {"gpuuuid", {SMI_IDENTIFIER, 0}},
    {"name", {SMI_NAME, 0}},
    {"gpuname", {SMI_NAME, 0}},
    {"driverversion", {SMI_DRIVER, 0}},
    {"utilizationgpu", {GPU_UTIL, 0}},
    {"gpuutilization", {GPU_UTIL, 0}},
    {"gpuutilisation", {GPU_UTIL, 0}},
    {"gpuutil", {GPU_UTIL, 0}},
    {"utilgpu", {GPU_UTIL, 0}},
    {"gpuusage", {GPU_UTIL, 0}},
    {"gpuload", {GPU_UTIL, 0}},
    {"utilization", {GPU_UTIL, 0}},
    {"util", {GPU_UTIL, 0}},
    {"memoryused", {GPU_MEMORY_USED, 0}},
    {"memused", {GPU_MEMORY_USED, 0}},
    {"gpumemoryused", {GPU_MEMORY_USED, 0}},
    {"gpumemused", {GPU_MEMORY_USED, 0}},
    {"memorytotal", {GPU_MEMORY_TOTAL, 0}},
    {"memtotal", {GPU_MEMORY_TOTAL, 0}},
    {"memoryfree", {SMI_MEMORY_FREE, 0}},
    {"temperaturegpu", {GPU_TEMPERATURE, 0}},
    {"gputemp", {GPU_TEMPERATURE, 0}},
    {"temperature", {GPU_TEMPERATURE, 0}},
    {"temp", {GPU_TEMPERATURE, 0}},
    {"powerdraw", {GPU_POWER, 0}},
    {"powerdrawaverage", {GPU_POWER, 0}},
    {"powerdrawinstant", {GPU_POWER, 0}},
    {"power", {GPU_POWER, 0}},
    {"enforcedpowerlimit", {GPU_POWER_LIMIT, 0}},
    {"powerlimit", {GPU_POWER_LIMIT, 0}},
    {"clockscurrentsm", {GPU_CLOCK, 0}},
    {"clockssm", {GPU_CLOCK, 0}},
    {"clockscurrentgraphics", {GPU_CLOCK, 0}},
    {"clocksgr", {GPU_CLOCK, 0}},
    {"smclock", {GPU_CLOCK, 0}},
    {"clocksmaxsm", {GPU_CLOCK_MAX, 0}},
    {"clocksmaxgraphics", {GPU_CLOCK_MAX, 0}},
    {"clockseventreasonsactive", {SMI_REASONS, 0}},
    {"clockseventreasonsswpowercap", {SMI_REASON_FLAG, REASON_POWER_CAP}},
    {"clockseventreasonshwslowdown", {SMI_REASON_FLAG, REASON_HARDWARE}},
    {"clockseventreasonsswthermalslowdown", {SMI_REASON_FLAG, REASON_SOFT_THERMAL}},
    {"clockseventreasonshwthermalslowdown", {SMI_REASON_FLAG, REASON_HARD_THERMAL}},
    {"clockseventreasonshwpowerbrakeslowdown", {SMI_REASON_FLAG, REASON_POWER_BRAKE}},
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

/* The heading's place in HEADINGS, or -1. */
static int look_up(Span heading) {
    static const char *const unit_suffixes[] = {"", "pct", "percent", "mib", "mb", "w", "c", "mhz"};
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = heading.start; at < span_end(heading) && *at != '[' && *at != '('; at++) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(name, g_ascii_tolower(*at));
    }
    g_string_replace(name, "throttlereasons", "eventreasons", 1);
    for (size_t i = 0; i < G_N_ELEMENTS(HEADINGS); i++) {
        for (size_t s = 0;
             g_str_has_prefix(name->str, HEADINGS[i].name) && s < G_N_ELEMENTS(unit_suffixes);
             s++) {
            if (strcmp(name->str + strlen(HEADINGS[i].name), unit_suffixes[s]) == 0)
                return (int)i;
        }
    }
    return -1;
}

static bool names_a_gpu(Span line) {
    g_autofree char *text = g_ascii_strdown(line.start, (gssize)line.length);
    bool of_gpu = strstr(text, "gpu") || strstr(text, "util") || strstr(text, "memory.") ||
                  strstr(text, "power.") || strstr(text, "clocks");
    return of_gpu && !strstr(text, "loss") && !strstr(text, "--query") && !strstr(text, "step") &&
           !strstr(text, "epoch");
}

bool smi_columns_from_header(SmiColumns *columns, Span line) {
    if (is_digit(span_trim(line).start[0]) || !names_a_gpu(line))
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
        int place = look_up(cells[c]);
        found.at[c] = place < 0 ? (SmiColumn){SMI_IGNORED, 0} : HEADINGS[place].column;
        int meaning = found.at[c].meaning;
        if (place < 0 || meaning == SMI_REASON_FLAG)
            continue;
        measures |= meaning < GPU_MEASURES || meaning == SMI_MEMORY_FREE;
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

static int meaning_by_unit(Span cell, const bool *taken) {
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
    if (span_contains(span_head(cell, 2), "0x") && cell.length == 18)
        return SMI_REASONS;
    if (span_contains(span_head(cell, 4), "GPU-") ||
        (cell.length > 11 && span_contains(cell, ":00.0") && !span_contains(cell, " ")))
        return SMI_IDENTIFIER;
    if (stamp_find(cell, &stamp))
        return SMI_TIME;
    const char *end = number_scan(cell, COMMA_IS_DECIMAL, &number);
    if (!end)
        return span_contains(cell, "NVIDIA") || span_contains(cell, "Tesla") ||
                       span_contains(cell, "GeForce") || span_contains(cell, "Quadro")
                   ? SMI_NAME
                   : SMI_IGNORED;
    Span unit = span_trim(span_between(end, span_end(cell)));
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (span_is(unit, units[i].unit) && *end == ' ')
            return taken[units[i].first] ? units[i].second : units[i].first;
    }
    if (unit.length > 0)
        return SMI_IGNORED;
    if (!isnan(clock_from_unix(number.value)))
        return SMI_TIME;
    return number.quantum != 1 || number.value > 110 ? SMI_IGNORED
           : number.value < 16                       ? SMI_INDEX
                                                     : GPU_TEMPERATURE;
}

bool smi_columns_from_units(SmiColumns *columns, Span line) {
    Span cells[SMI_MOST_COLUMNS];
    SmiColumns found = {.separator = separator_of(line)};
    found.count = smi_split(line, found.separator, cells);
    bool taken[SMI_REASON_FLAG + 1] = {false};
    for (size_t c = 0; c < found.count; c++) {
        int meaning = meaning_by_unit(cells[c], taken);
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
        numbers += cells[c].length > 0 && cells[c].length < 24 && is_digit(cells[c].start[0]) &&
                   is_digit(span_end(cells[c])[-1]);
    return numbers >= 3 && numbers + 1 >= count && is_digit(span_trim(line).start[0]) &&
           span_contains(line, ", ");
}
