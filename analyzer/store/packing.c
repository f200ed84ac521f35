/* A real is written as an integer and a power of ten, which needs no rounding to be exact. */
#include "analyzer/store/packing.h"

#include <string.h>

enum {
    MOST_FIELD_BYTES = 28,
    MOST_DECIMALS = 18,
    CLOCK_DECIMALS = 4 /* all that a double keeps of a date in seconds, with room to spare */
};

static const double LARGEST = 1e15; /* a double holds every integer below it */

Packer packer_new(guint rows, guint fields) {
    char *text = g_malloc((size_t)MIN(rows, (guint)CHUNK_ROWS) * fields * MOST_FIELD_BYTES + 3);
    return (Packer){text, text};
}

void pack_begin_row(Packer *packer) {
    *packer->end = packer->end == packer->text ? '[' : ',';
    packer->end[1] = '[';
    packer->end += 2;
}

void pack_end_row(Packer *packer) {
    packer->end[-1] = ']';
}

const char *pack_finish(Packer *packer) {
    g_stpcpy(packer->end, "]");
    packer->end = packer->text;
    return packer->text;
}

static void put_digits(Packer *packer, int64_t value, char after) {
    char digits[20];
    int count = 0;
    char *out = packer->end;
    if (value < 0)
        *out++ = '-';
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[count++] = (char)('0' + rest % 10);
    } while (rest /= 10);
    while (count > 0)
        *out++ = digits[--count];
    *out++ = after;
    packer->end = out;
}

static bool put_if_null(Packer *packer, double value) {
    if (!(fabs(value) < LARGEST))
        packer->end = g_stpcpy(packer->end, "null,");
    return !(fabs(value) < LARGEST);
}

void pack_integer(Packer *packer, double value) {
    if (!put_if_null(packer, value))
        put_digits(packer, (int64_t)value, ',');
}

static void put_real(Packer *packer, double value, double least, int most_decimals) {
    if (put_if_null(packer, value))
        return;
    int decimals = 0;
    for (; value != 0 && fabs(value) < least && decimals < most_decimals; decimals++)
        value *= 10;
    int64_t digits = (int64_t)(value + (value < 0 ? -0.5 : 0.5));
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    put_digits(packer, digits, 'e');
    put_digits(packer, -decimals, ',');
}

void pack_real(Packer *packer, double value, int digits) {
    static const double least_with[FLOAT_DIGITS + 1] = {0, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    put_real(packer, value, least_with[digits], MOST_DECIMALS);
}

void pack_clock(Packer *packer, double clock) {
    put_real(packer, clock, LARGEST / 10, CLOCK_DECIMALS);
}

bool unpack_row(const char **at, double *fields, size_t count) {
    const char *next = **at ? strchr(*at + 1, '[') : NULL;
    for (size_t f = 0; next && f < count; f++) {
        bool more = *next == '[' || *next == ',';
        fields[f] = more && next[1] != 'n' ? g_ascii_strtod(next + 1, NULL) : NAN;
        next += more ? 1 + strcspn(next + 1, ",]") : 0;
    }
    *at = next ? next : "";
    return next != NULL;
}
