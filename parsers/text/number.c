/* The one scanner of numbers, and the units and clock-like forms built on it. */
#include "parsers/text/number.h"

#include <math.h>
#include <stdlib.h>

static bool digits_follow(const char *at, const char *end, ptrdiff_t exactly) {
    const char *past = at;
    while (past < end && is_digit(*past))
        past++;
    return past - at == exactly;
}

/* The length of the mark at `at` if it stands between groups of thousands, else 0. */
static size_t thousands_mark(const char *at, const char *end, double whole, CommaRole comma) {
    size_t length = 1;
    while ((uint8_t)*at > 127 && at + length < end && (uint8_t)at[length] > 127)
        length++; /* a narrow or unbreakable space */
    if (whole == 0 || !digits_follow(at + length, end, 3))
        return 0;
    if (comma == ANY_MARK_GROUPS_THOUSANDS)
        return strchr(",.' ", *at) || (uint8_t)*at > 127 ? length : 0;
    bool more = at + 5 < end && (at[4] == '.' || at[4] == ',') && is_digit(at[5]);
    return *at == ',' ? more || comma != COMMA_IS_DECIMAL
                      : *at == '.' && more && comma != COMMA_IS_NO_POINT;
}

static const char *scan_exponent(const char *at, const char *end, Number *number) {
    if (end - at < 2 || (*at | 0x20) != 'e')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (digit >= end || !is_digit(*digit))
        return at;
    double exponent = 0;
    for (; digit < end && is_digit(*digit); digit++)
        exponent = exponent * 10 + (*digit - '0');
    double scale = pow(10, at[1] == '-' ? -exponent : exponent);
    number->value *= scale;
    number->quantum *= scale;
    return digit;
}

const char *number_scan(Span text, CommaRole comma, Number *number) {
    const char *at = text.start;
    const char *end = span_end(text);
    if (at == end || !(is_digit(*at) || (*at == '.' && at + 1 < end && is_digit(at[1]))))
        return NULL;
    double digits = 0;
    for (size_t mark = 0;; at += mark) {
        for (; at < end && is_digit(*at); at++)
            digits = digits * 10 + (*at - '0');
        if (at == end || !(mark = thousands_mark(at, end, digits, comma)))
            break;
        if (*at == ',' && comma == COMMA_IS_DECIMAL)
            comma = COMMA_GROUPS_THOUSANDS;
    }
    double divisor = 1;
    if (at + 1 < end && (*at == '.' || (*at == ',' && comma != COMMA_IS_NO_POINT)) &&
        is_digit(at[1])) {
        for (at++; at < end && is_digit(*at); at++) {
            digits = digits * 10 + (*at - '0');
            divisor *= 10;
        }
    }
    *number = (Number){digits / divisor, 1 / divisor};
    return scan_exponent(at, end, number);
}

/* The seconds in the unit of time that starts `text`, or 0. Sets `length` if there is one. */
static double time_unit(Span text, size_t *length) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {
        {"s", 1},       {"ms", 1e-3},          {"sec", 1},   {"second", 1},
        {"msec", 1e-3}, {"millisecond", 1e-3}, {"us", 1e-6}, {"µs", 1e-6},
        {"μs", 1e-6},   {"ns", 1e-9},          {"m", 60},    {"min", 60},
        {"minute", 60}, {"h", 3600},           {"hr", 3600}, {"hour", 3600},
        {"d", 86400},   {"day", 86400},        {"秒", 1},    {"分钟", 60},
        {"分", 60},     {"小时", 3600},        {"초", 1},
    };
    size_t word = 0;
    while (word < text.length && (is_letter(text.start[word]) || text.start[word] == '_' ||
                                  (word < 2 && (uint8_t)text.start[0] > 127)))
        word++;
    for (size_t i = 0; word > 0 && i < G_N_ELEMENTS(units); i++) {
        if ((units[i].name[0] | 0x20) != (text.start[0] | 0x20))
            continue;
        size_t size = strlen(units[i].name);
        bool plural = size > 1 && word == size + 1 && (text.start[size] | 0x20) == 's' &&
                      units[i].name[size - 1] != 's';
        bool whole =
            word == size || plural || ((uint8_t)units[i].name[0] >= 0xE0 && size <= text.length);
        if (whole &&
            (size > 1 ? g_ascii_strncasecmp : strncmp)(units[i].name, text.start, size) == 0) {
            *length = size + plural;
            return units[i].seconds;
        }
    }
    return 0;
}

double seconds_in_unit(Span word) {
    size_t length = 0;
    return time_unit(word, &length);
}

static const char *skip_padding(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '"' || *at == '\'' || *at == ','))
        at++;
    return at;
}

static const char *scan_sexagesimal(Span text, CommaRole comma, Number *number) {
    const char *end = span_end(text);
    const char *at = number_scan(text, comma, number);
    while (at && at + 1 < end && *at == ':' && is_digit(at[1]) && number->quantum >= 1) {
        double minutes = number->value;
        at = number_scan(span_between(at + 1, end),
                         comma == COMMA_IS_NO_POINT ? comma : COMMA_IS_DECIMAL, number);
        number->value += 60 * minutes;
    }
    return at;
}

static double multiplier(const char *at, const char *end) {
    bool ends = at + 1 >= end || !is_letter(at[1]) ||
                (at + 2 < end && at[1] == 'i' && at[2] == 't'); /* tqdm's "6.71kit" */
    return at >= end || !ends    ? 0
           : (*at | 0x20) == 'k' ? 1e3
           : *at == 'M'          ? 1e6
           : *at == 'G'          ? 1e9
                                 : 0;
}

/* Where the next, smaller part of a duration begins; NULL if none follows. */
static const char *next_part(const char *at, const char *end) {
    const char *next = at + (at < end && (*at == ',' || *at == ':'));
    next += next < end && *next == ' ';
    next += end - next > 4 && memcmp(next, "and ", 4) == 0 ? 4 : 0;
    return next < end && is_digit(*next) ? next : NULL;
}

/* The unit after a number that ends at `at`; 0 if there is none. Sets `after` to its end. */
static double unit_at(const char *at, const char *end, bool in_duration, const char **after) {
    bool spaced = at < end && *at == ' ';
    size_t length = 0;
    double seconds = time_unit(span_between(at + spaced, end), &length);
    const char *past = at + spaced + length;
    bool continues = next_part(past, end) != NULL;
    bool is_label = spaced && !in_duration && past < end && (*past == ':' || *past == '=');
    bool is_lone_letter =
        length == 1 && seconds > 1 && (spaced || seconds > 3600) && !continues && !in_duration;
    *after = past;
    return is_label || is_lone_letter ? 0 : seconds;
}

/* "61.0+0.2s" is one time, in two parts. Returns the end of the sum, or `at` if there is none. */
static const char *add_second_part(const char *at, const char *end, CommaRole comma, Number *sum) {
    Number part;
    const char *after = NULL;
    const char *part_end =
        at < end && *at == '+' ? number_scan(span_between(at + 1, end), comma, &part) : NULL;
    if (!part_end || !(unit_at(part_end, end, false, &after) > 0))
        return at;
    sum->value += part.value;
    return part_end;
}

const char *quantity_scan(Span text, CommaRole comma, Quantity *quantity) {
    const char *end = span_end(text);
    const char *at = scan_sexagesimal(text, comma, &quantity->number);
    if (!at)
        return NULL;
    at = add_second_part(at, end, comma, &quantity->number);
    const char *after = at;
    double times = multiplier(at, end);
    double unit = times > 0 ? 0 : unit_at(at, end, false, &after);
    quantity->is_scaled = times > 0;
    quantity->is_duration = unit > 0 || memchr(text.start, ':', (size_t)(at - text.start));
    double scale = fmax(times, unit) > 0 ? fmax(times, unit) : 1;
    quantity->number = (Number){quantity->number.value * scale, quantity->number.quantum * scale};
    at = times > 0 ? at + 1 : unit > 0 ? after : at;
    for (const char *next = NULL;
         unit > 0 && (next = next_part(at, end)) && (unit >= 60 || next == at);) {
        Number part;
        const char *part_end = scan_sexagesimal(span_between(next, end), comma, &part);
        if (!part_end)
            break;
        bool is_clock = memchr(next, ':', (size_t)(part_end - next));
        double smaller = is_clock ? 1 : unit_at(part_end, end, true, &after);
        if (!(smaller > 0 && smaller < unit))
            break;
        quantity->number =
            (Number){quantity->number.value + part.value * smaller, part.quantum * smaller};
        unit = smaller;
        at = is_clock ? part_end : after;
    }
    return at;
}

/* Nearly every number is digits with points or colons, which need none of the care above. */
static bool parse_plain(Span text, Number *number) {
    int64_t minutes = 0;
    int64_t digits = 0;
    int64_t divisor = 0;
    for (const char *at = text.start; at < span_end(text); at++) {
        if (is_digit(*at)) {
            digits = digits * 10 + (*at - '0');
            divisor *= 10;
        } else if (*at == ':' && !divisor) {
            minutes = (minutes + digits) * 60;
            digits = 0;
        } else if (*at == '.' && !divisor) {
            divisor = 1;
        } else {
            return false;
        }
    }
    *number =
        divisor ? (Number){(double)minutes + (double)digits / (double)divisor, 1 / (double)divisor}
                : (Number){(double)(minutes + digits), 1};
    return true;
}

bool number_parse(Span text, CommaRole comma, Number *number) {
    const size_t longest_plain = 10; /* so that nothing overflows */
    if (text.length > 0 && text.length <= longest_plain && comma != ANY_MARK_GROUPS_THOUSANDS &&
        is_digit(text.start[0]) && parse_plain(text, number))
        return true;
    const char *end = span_end(text);
    Quantity quantity;
    const char *at =
        quantity_scan(span_between(skip_padding(text.start, end), end), comma, &quantity);
    if (!at)
        return false;
    at = skip_padding(at, end);
    size_t length = 0;
    double unit = quantity.is_duration || quantity.is_scaled
                      ? 0
                      : fmax(multiplier(at, end), time_unit(span_between(at, end), &length));
    *number = unit > 0 ? (Number){quantity.number.value * unit, quantity.number.quantum * unit}
                       : quantity.number;
    return number->quantum > 0 && isfinite(number->value);
}

double number_in_cell(Span cell, CommaRole comma) {
    Number number;
    return number_scan(span_trim(cell), comma, &number) && number.value < 1e15 ? number.value : NAN;
}
