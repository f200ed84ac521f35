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
    return *at == ',' ? more || comma == COMMA_GROUPS_THOUSANDS : *at == '.' && more;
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
    if (at + 1 < end && (*at == '.' || *at == ',') && is_digit(at[1])) {
        for (at++; at < end && is_digit(*at); at++) {
            digits = digits * 10 + (*at - '0');
            divisor *= 10;
        }
    }
    *number = (Number){digits / divisor, 1 / divisor};
    return scan_exponent(at, end, number);
}

double number_time_unit(Span text, size_t *length) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {
        {"s", 1},       {"ms", 1e-3},    {"sec", 1},   {"secs", 1},         {"second", 1},
        {"seconds", 1}, {"msec", 1e-3},  {"us", 1e-6}, {"\xC2\xB5s", 1e-6}, {"ns", 1e-9},
        {"m", 60},      {"min", 60},     {"mins", 60}, {"minutes", 60},     {"h", 3600},
        {"hr", 3600},   {"hours", 3600}, {"d", 86400}, {"day", 86400},      {"days", 86400},
    };
    size_t word = 0;
    while (word < text.length && (is_letter(text.start[word]) || (uint8_t)text.start[word] > 127 ||
                                  text.start[word] == '_'))
        word++;
    for (size_t i = 0; word > 0 && i < G_N_ELEMENTS(units); i++) {
        if (strncmp(units[i].name, text.start, word) == 0 && units[i].name[word] == '\0') {
            *length = word;
            return units[i].seconds;
        }
    }
    return 0;
}

static const char *skip_padding(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '"' || *at == '\'' || *at == ','))
        at++;
    return at;
}

static const char *scan_sexagesimal(Span text, CommaRole comma, Number *number) {
    const char *end = span_end(text);
    const char *at = number_scan(text, comma, number);
    while (at && at + 1 < end && *at == ':' && is_digit(at[1])) {
        double minutes = number->value;
        at = number_scan(span_between(at + 1, end), COMMA_IS_DECIMAL, number);
        number->value += 60 * minutes;
    }
    return at;
}

static double multiplier(Span suffix, size_t *length) {
    *length = 1;
    switch (suffix.start[0]) {
    case 'k':
    case 'K':
        return 1e3;
    case 'M':
        return 1e6;
    case 'G':
        return 1e9;
    default:
        return number_time_unit(suffix, length);
    }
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
    const char *at = skip_padding(text.start, end);
    Number sum = {0, 0};
    Number part;
    while (at < end && (at = scan_sexagesimal(span_between(at, end), comma, &part))) {
        at = skip_padding(at, end);
        size_t length = 0;
        double unit = at < end ? multiplier(span_between(at, end), &length) : 0;
        double scale = unit > 0 ? unit : 1;
        sum = (Number){sum.value + part.value * scale, part.quantum * scale};
        if (unit == 0)
            break;
        at = skip_padding(at + length, end);
    }
    *number = sum;
    return sum.quantum > 0 && isfinite(sum.value);
}

double number_in_cell(Span cell, CommaRole comma) {
    Number number;
    return number_scan(span_trim(cell), comma, &number) && number.value < 1e15 ? number.value : NAN;
}
