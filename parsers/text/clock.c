/* Finds a time of day by its colons, and then the date before it. */
#include "parsers/text/clock.h"

#include "parsers/text/number.h"

#include <math.h>

enum {
    YEARLESS_BASE = 2000, /* a leap year, so that every month and day exists */
    JULIAN_DAY_OF_1970 = 719163,
    HALF_DAY = SECONDS_PER_DAY / 2,
    NAMED_MONTH = -1, /* in place of a digit count */
};

/* A number or month name that may be part of a date. */
typedef struct {
    const char *start;
    int value;
    int digits;
    char joint; /* the character after it */
} Part;

static int month_named(Span word) {
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    for (int i = 0; word.length >= 3 && i < 12; i++) {
        if (word.length <= strlen(names[i]) &&
            g_ascii_strncasecmp(word.start, names[i], word.length) == 0)
            return i + 1;
    }
    return 0;
}

static bool is_joint(char c) {
    return c == ' ' || c == '-' || c == '/' || c == '.' || c == ',' || c == '_';
}

/* Reads the part that ends just before `at`, past at most `most_joints` separators. */
static bool part_before(const char *line, const char *at, int most_joints, Part *part) {
    for (; at > line && most_joints > 0 && is_joint(at[-1]); most_joints--)
        at--;
    const char *start = at;
    while (start > line && is_digit(start[-1]))
        start--;
    *part = (Part){start, 0, (int)(at - start), *at};
    if (start < at) {
        for (const char *digit = start; digit < at && part->digits <= 8; digit++)
            part->value = part->value * 10 + (*digit - '0');
        return part->digits <= 8;
    }
    while (start > line && is_letter(start[-1]))
        start--;
    *part = (Part){start, month_named(span_between(start, at)), NAMED_MONTH, *at};
    return part->value > 0;
}

static bool set_date(Stamp *stamp, int year, int month, int day, const char *start) {
    if (month < 1 || month > 12 || day < 1 || day > 31 || year > 2200 ||
        (year >= 100 && year < 1971))
        return false;
    if (year > 0 && year < 100)
        year += 2000;
    if (!g_date_valid_dmy((GDateDay)day, (GDateMonth)month,
                          (GDateYear)(year ? year : YEARLESS_BASE)))
        return false;
    stamp->year = year;
    stamp->month = month;
    stamp->day = day;
    stamp->kind = year ? CLOCK_DATED : CLOCK_NO_YEAR;
    stamp->text = span_between(start, span_end(stamp->text));
    return true;
}

static bool date_of_three(Stamp *stamp, Part first, Part second, Part third) {
    if (first.digits == 4)
        return set_date(stamp, first.value, second.value, third.value, first.start);
    if (first.digits == NAMED_MONTH)
        return set_date(stamp, third.value, first.value, second.value, first.start);
    if (second.digits == NAMED_MONTH)
        return (third.digits == 4 || first.joint != ' ') &&
               set_date(stamp, third.value, second.value, first.value, first.start);
    if (first.joint != second.joint || first.joint == ' ')
        return false;
    if (third.digits == 2 && first.value > 12 && first.joint != '.') {
        stamp->either_order = true; /* 24/05/23 could also open with the year */
        return set_date(stamp, first.value, second.value, third.value, first.start);
    }
    bool day_first = first.value > 12 || (first.joint == '.' && second.value <= 12);
    bool is_customary = first.joint == '.' && third.digits == 4;
    stamp->either_order =
        !is_customary && first.value <= 12 && second.value <= 12 && first.value != second.value;
    return set_date(stamp, third.value, day_first ? second.value : first.value,
                    day_first ? first.value : second.value, first.start);
}

static bool find_date(const char *line, Stamp *stamp) {
    const char *at = stamp->text.start;
    if (at - line > 1 && (at[-1] == 'T' || at[-1] == ':') && is_digit(at[-2]))
        at--;
    Part third;
    Part second;
    Part first;
    if (!part_before(line, at, 5, &third))
        return false;
    if (third.digits == 8)
        return set_date(stamp, third.value / 10000, third.value / 100 % 100, third.value % 100,
                        third.start);
    if (third.digits == 4 && third.start > line && strchr("IWEF", third.start[-1])) { /* glog */
        return set_date(stamp, 0, third.value / 100, third.value % 100, third.start - 1);
    }
    if (!part_before(line, third.start, 2, &second))
        return false;
    if (part_before(line, second.start, 1, &first) && date_of_three(stamp, first, second, third))
        return true;
    stamp->either_order = false;
    bool day_first =
        third.digits == NAMED_MONTH || (second.digits != NAMED_MONTH && second.value > 12);
    bool paired =
        second.digits == NAMED_MONTH || third.digits == NAMED_MONTH ||
        (second.digits == 2 && third.digits == 2 && (second.joint == '/' || second.joint == '-'));
    return paired && set_date(stamp, 0, day_first ? third.value : second.value,
                              day_first ? second.value : third.value, second.start);
}

/* date(1) prints the year last, after an optional zone. */
static void find_trailing_year(const char *end, Stamp *stamp) {
    const char *at = span_end(stamp->text);
    while (at < end && (*at == ' ' || g_ascii_isupper(*at)))
        at++;
    if (end - at < 4 || at[0] != '2' || at[1] != '0' || !is_digit(at[2]) || !is_digit(at[3]) ||
        (end - at > 4 && is_digit(at[4])))
        return;
    if (set_date(stamp, 2000 + (at[2] - '0') * 10 + (at[3] - '0'), stamp->month, stamp->day,
                 stamp->text.start)) {
        stamp->text = span_between(stamp->text.start, at + 4);
    }
}

static int two_digits(const char *at) {
    return (at[0] - '0') * 10 + (at[1] - '0');
}

/* "Z", "+02:00" or " -0500". Returns its end. */
static const char *read_zone(const char *at, const char *end, int *zone) {
    if (at < end && *at == 'Z')
        return at + 1;
    const char *sign = at + (at < end && *at == ' ');
    if (end - sign < 5 || (*sign != '+' && *sign != '-') || !is_digit(sign[1]) ||
        !is_digit(sign[2]))
        return at;
    const char *minutes = sign + 3 + (sign[3] == ':');
    if (end - minutes < 2 || !is_digit(minutes[0]) || !is_digit(minutes[1]) ||
        two_digits(minutes) % 15 != 0)
        return at;
    *zone = (two_digits(sign + 1) * 3600 + two_digits(minutes) * 60) * (*sign == '-' ? -1 : 1);
    return minutes + 2;
}

static bool read_time(const char *line, const char *colon, const char *end, Stamp *stamp) {
    if (colon == line || end - colon < 3 || !is_digit(colon[-1]) || !is_digit(colon[1]) ||
        !is_digit(colon[2]))
        return false;
    const char *start = colon - 1 > line && is_digit(colon[-2]) ? colon - 2 : colon - 1;
    int hour = colon - start == 2 ? two_digits(start) : *start - '0';
    int minute = two_digits(colon + 1);
    const char *at = colon + 3;
    if ((start > line && is_digit(start[-1])) || hour > 23 || minute > 59 ||
        (at < end && is_digit(*at)))
        return false;
    Number second = {0, 60};
    if (end - at >= 3 && at[0] == ':' && is_digit(at[1]) && is_digit(at[2])) {
        second = (Number){two_digits(at + 1), 1};
        at += 3;
        /* After a comma, only logging's three digits are a fraction: else it is the next cell. */
        bool millis = end - at >= 4 && is_digit(at[1]) && is_digit(at[2]) && is_digit(at[3]) &&
                      (end - at == 4 || !strchr(",.0123456789", at[4]));
        if (end - at >= 2 &&
            ((at[0] == '.' && is_digit(at[1])) || (strchr(",:", at[0]) && millis))) {
            for (at++; at < end && is_digit(*at); at++) {
                second.quantum /= 10;
                second.value += (*at - '0') * second.quantum;
            }
        }
    }
    int zone = 0;
    at = second.quantum <= 1 ? read_zone(at, end, &zone) : at;
    const char *half = at + (at < end && *at == ' ');
    if (end - half >= 2 && strchr("AaPp", half[0]) && (half[1] | 0x20) == 'm' &&
        (end - half == 2 || !is_letter(half[2]))) {
        hour = hour % 12 + ((half[0] | 0x20) == 'p' ? 12 : 0);
        at = half + 2;
    }
    *stamp = (Stamp){.text = span_between(start, at),
                     .kind = CLOCK_TIME_OF_DAY,
                     .zone = zone,
                     .time_of_day = hour * 3600 + minute * 60 + second.value,
                     .quantum = second.quantum};
    return true;
}

/* With no date, a time of day has seconds and a two-digit hour. */
static bool is_time_of_day(const char *line, const Stamp *stamp) {
    bool twelve_hour = (span_end(stamp->text)[-1] | 0x20) == 'm';
    return stamp->quantum <= 1 &&
           (stamp->text.start[1] != ':' || twelve_hour || stamp->text.start == line);
}

bool stamp_find(Span line, Stamp *stamp) {
    const char *end = span_end(line);
    for (const char *at = line.start; at < end && (at = memchr(at, ':', (size_t)(end - at)));
         at++) {
        if (!read_time(line.start, at, end, stamp))
            continue;
        if (find_date(line.start, stamp) && (stamp->quantum <= 1 || stamp->year)) {
            if (stamp->kind == CLOCK_NO_YEAR && is_letter(stamp->text.start[0]) &&
                is_letter(stamp->text.start[1]))
                find_trailing_year(end, stamp);
            return true;
        }
        if (is_time_of_day(line.start, stamp))
            return true;
        at = span_end(stamp->text) - 1;
    }
    return false;
}

static double day_number(int year, int month, int day) {
    GDate date;
    g_date_clear(&date, 1);
    if (!g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return NAN;
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    return (double)g_date_get_julian(&date) - JULIAN_DAY_OF_1970;
}

static double day_of(const Stamp *stamp) {
    return day_number(stamp->year ? stamp->year : YEARLESS_BASE, stamp->month, stamp->day);
}

static double days_between(const Stamp *from, const Stamp *to) {
    if (!from->year || !to->year) {
        if (from->month == 2 && from->day == 28 && to->month == 3 && to->day == 1)
            return 1;
        double days = day_number(YEARLESS_BASE, to->month, to->day) -
                      day_number(YEARLESS_BASE, from->month, from->day);
        return days < -183 ? days + 366 : days;
    }
    double days = day_of(to) - day_of(from);
    /* Where the order of day and month is a guess, a leap of weeks at midnight is the next day. */
    bool guessed = from->either_order || to->either_order;
    return guessed && fabs(days) > 27 && to->time_of_day < from->time_of_day ? 1 : days;
}

double clock_read(Clock *clock, const Stamp *stamp) {
    ClockKind kind = stamp->either_order ? CLOCK_TIME_OF_DAY : stamp->kind;
    const Stamp *last = &clock->last;
    if (clock->kind == CLOCK_NONE) {
        clock->midnight = stamp->month ? day_of(stamp) * SECONDS_PER_DAY : 0;
        clock->kind = kind;
    } else if (!stamp->month || !last->month) {
        double fall = last->time_of_day - stamp->time_of_day;
        bool past_twelve =
            (int)(last->time_of_day / 3600) == 12 && (int)(stamp->time_of_day / 3600) == 1;
        clock->midnight += past_twelve ? HALF_DAY : fall > HALF_DAY ? SECONDS_PER_DAY : 0;
    } else if (stamp->day != last->day || stamp->month != last->month ||
               stamp->year != last->year) {
        clock->midnight += days_between(last, stamp) * SECONDS_PER_DAY;
    }
    clock->midnight -= last->kind ? stamp->zone - last->zone : 0;
    clock->kind = MIN(clock->kind, kind);
    clock->last = *stamp;
    return clock->midnight + stamp->time_of_day;
}

double clock_from_unix(double value) {
    const double year_2001 = 1e9;
    const double year_2096 = 4e9;
    double seconds = value;
    for (int finer = 0; finer < 3 && seconds > year_2096; finer++)
        seconds /= 1000;
    return seconds > year_2001 && seconds < year_2096 ? seconds : NAN;
}

double clock_since(double time_of_day, double clock) {
    double seconds = fmod(clock - time_of_day, SECONDS_PER_DAY);
    return seconds < 0 ? seconds + SECONDS_PER_DAY : seconds;
}
