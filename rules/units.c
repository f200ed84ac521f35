/* Rounds a figure to the digits that matter, and chooses its unit. */
#include "rules/units.h"

#include <math.h>
#include <string.h>

static const double MINUTE = 60, HOUR = 3600, DAY = 86400;

/* A time takes the next unit where rounding would carry it there: 59.6 s is "1 min". */
static const double HALF_A_SECOND = 0.5;
static const double MOST_IN_MILLISECONDS = 0.0995;

static const double LEAST_PERCENT = 0.005; /* a smaller share would round to "0%" */
static const double SMALL_RATIO = 1.15;    /* below it, two digits would hide much of the change */

/* To that many significant digits, but never dropping whole ones, and with no trailing zeros. */
static void append_rounded(GString *out, double value, int digits) {
    int whole_digits = value == 0 ? 1 : (int)floor(log10(fabs(value))) + 1;
    int decimals = CLAMP(digits - whole_digits, 0, 9);
    g_string_append_printf(out, "%.*f", decimals, value);
    while (decimals-- > 0 && out->str[out->len - 1] == '0')
        g_string_truncate(out, out->len - 1);
    if (out->str[out->len - 1] == '.')
        g_string_truncate(out, out->len - 1);
}

static void append_pair(GString *out, double small_units, double per_large, const char *large,
                        const char *small) {
    double rest = fmod(round(small_units), per_large);
    g_string_append_printf(out, "%.0f %s", floor(round(small_units) / per_large), large);
    if (rest > 0)
        g_string_append_printf(out, " %.0f %s", rest, small);
}

static void append_time(GString *out, double seconds) {
    if (seconds < 0)
        g_string_append_c(out, '-');
    seconds = fabs(seconds);
    if (seconds >= 2 * DAY) {
        append_pair(out, seconds / HOUR, 24, "d", "h");
    } else if (seconds >= HOUR - HALF_A_SECOND) {
        append_pair(out, seconds / MINUTE, 60, "h", "min");
    } else if (seconds >= MINUTE - HALF_A_SECOND) {
        append_pair(out, seconds, 60, "min", "s");
    } else {
        bool in_milliseconds = seconds > 0 && seconds < MOST_IN_MILLISECONDS;
        append_rounded(out, in_milliseconds ? seconds * 1000 : seconds, 2);
        g_string_append(out, in_milliseconds ? " ms" : " s");
    }
}

static void append_percent(GString *out, double share) {
    if (share > 0 && share < LEAST_PERCENT) {
        g_string_append(out, "under 1%");
    } else {
        g_string_append_printf(out, "%.0f%%", 100 * share + 0.0);
    }
}

static void append_times(GString *out, double ratio) {
    append_rounded(out, ratio, ratio < SMALL_RATIO ? 3 : 2);
    g_string_append_c(out, 'x');
}

static void append_count(GString *out, double count) {
    size_t start = out->len + (count < 0);
    g_string_append_printf(out, "%.0f", count);
    for (size_t at = out->len; at > start + 3; at -= 3)
        g_string_insert_c(out, (gssize)at - 3, ',');
}

/* "37,400", "412" or "0.853". */
static void append_amount(GString *out, double amount) {
    if (fabs(amount) < 1000) {
        append_rounded(out, amount, 3);
        return;
    }
    double last_digit = pow(10, floor(log10(fabs(amount))) - 2);
    append_count(out, round(amount / last_digit) * last_digit);
}

static void append_ordinal(GString *out, double value) {
    long last = (long)fmod(fabs(value), 100);
    bool plain = (last >= 11 && last <= 13) || last % 10 > 3;
    g_string_append_printf(out, "%.0f%s", value,
                           (const char *[]){"th", "st", "nd", "rd"}[plain ? 0 : last % 10]);
}

static void append_bytes(GString *out, double bytes) {
    const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    append_rounded(out, bytes, 2);
    g_string_append_printf(out, " %s", units[unit]);
}

static void append_rate(GString *out, double bytes) {
    append_bytes(out, bytes);
    g_string_append(out, "/s");
}

static void append_mebibytes(GString *out, double mebibytes) {
    append_bytes(out, mebibytes * 1024 * 1024);
}

static void append_number(GString *out, double value) {
    append_rounded(out, value, 2);
}

bool units_append(GString *out, const char *unit, double value) {
    static const struct {
        const char *name;
        void (*append)(GString *, double);
    } units[] = {
        {"time", append_time},     {"percent", append_percent}, {"times", append_times},
        {"count", append_count},   {"ordinal", append_ordinal}, {"rate", append_rate},
        {"mib", append_mebibytes}, {"number", append_number},   {"amount", append_amount},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (strcmp(unit, units[i].name) == 0) {
            if (isfinite(value))
                units[i].append(out, value);
            return true;
        }
    }
    return false;
}

char *units_format(const char *unit, double value) {
    GString *out = g_string_new(NULL);
    units_append(out, unit, value);
    return g_string_free(out, FALSE);
}
