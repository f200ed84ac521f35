/* Timestamps in any common spelling. A clock is local time at its start, counted as UTC. */
#pragma once

#include "parsers/text/span.h"

enum {
    SECONDS_PER_DAY = 86400,
    DAYS_FROM_1900_TO_1970 = 25569 /* as spreadsheets count them */
};

/* How much of the date is known, from least to most. */
typedef enum {
    CLOCK_NONE,
    CLOCK_TIME_OF_DAY,
    CLOCK_NO_YEAR,
    CLOCK_DATED
} ClockKind;

typedef struct {
    Span text;
    ClockKind kind;
    int year, month, day; /* 0 where not printed */
    bool either_order;    /* 01/02/2024: day and month could be swapped */
    int zone;             /* seconds ahead of UTC, where printed */
    double time_of_day;
    double quantum;
} Stamp;

/* Finds the first timestamp in `line`. For a log's line, use lexicon_stamp: "eta: 17:21:16" is
 * taken here. */
bool stamp_find(Span line, Stamp *stamp);

/* Turns one file's stamps into a clock that runs on across midnight and New Year. Zero it first. */
typedef struct {
    Stamp last;
    double midnight; /* of the day of `last` */
    ClockKind kind;  /* the least that any stamp gave */
} Clock;

/* Seconds since 1970; in the year 2000 without a year, and from day 0 without a date. */
double clock_read(Clock *clock, const Stamp *stamp);

/* Unix time in seconds, ms, µs or ns, as seconds. NAN if it cannot be one. */
double clock_from_unix(double value);

/* Seconds from a time of day to the next moment at or after it when `clock` is read. */
double clock_since(double time_of_day, double clock);

/* Appends "2026-03-02 10:00:05.250 ", or without the milliseconds. An absurd clock is 1970. */
void stamp_append(GString *text, double clock, bool with_milliseconds);
