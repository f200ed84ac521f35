/* A log format: patterns whose named groups say what each number on a line means. */
#pragma once

#include "parsers/model/timeline.h"
#include "parsers/text/number.h"
#include "parsers/text/regex.h"

#include <math.h>

/* docs/formats.md explains each; format.c has their names. Times are in seconds. */
typedef enum {
    FIELD_STEP,
    FIELD_SAMPLES,
    FIELD_TOTAL,
    FIELD_EPOCHS, /* that the run is to have */
    FIELD_EPOCH,
    FIELD_LAST,     /* the step just done */
    FIELD_WINDOW,   /* per step, over the last few */
    FIELD_MEAN,     /* per step, since the epoch began */
    FIELD_INTERVAL, /* all the steps since the line before */
    FIELD_ELAPSED,  /* a cumulative clock */
    FIELD_TIME,     /* one of the five above; its behaviour decides */
    FIELD_RATE,     /* steps a second */
    FIELD_SAMPLE_RATE,
    FIELD_ETA,
    FIELD_DATA_MEAN,
    FIELD_DATA,
    FIELD_FIRST_PART,                            /* one for each StepPart */
    FIELD_CLOCK = FIELD_FIRST_PART + STEP_PARTS, /* Unix time, or the line's timestamp */
    FIELD_OTHER,                                 /* any number, to tell the lines by */
    FIELD_COUNT,
} Field;

#define FIELD_BIT(field) (1U << (field))
#define FIELDS_OF_TIME (FIELD_BIT(FIELD_CLOCK) - FIELD_BIT(FIELD_LAST))

/* The numbers on one line. */
typedef struct {
    unsigned present; /* FIELD_BITs; the other numbers are not set */
    uint32_t record;
    unsigned restarts;     /* how often the job had shown itself starting */
    bool epoch_is_hearsay; /* another line named it */
    float repeated_after;  /* seconds until the last line that gave the same count again */
    Number number[FIELD_COUNT];
} Reading;

static inline bool reading_has(const Reading *reading, Field field) {
    return reading->present & FIELD_BIT(field);
}

static inline double reading_get(const Reading *reading, Field field) {
    return reading_has(reading, field) ? reading->number[field].value : NAN;
}

static inline void reading_set(Reading *reading, Field field, Number number) {
    reading->present |= FIELD_BIT(field);
    reading->number[field] = number;
}

/* Where on the line a format matched. */
typedef struct {
    Span whole;
    const char *counter_end; /* the text before this says what is being counted */
    bool open_ended;         /* a number runs to the end of the line, so a cut could shorten it */
} Match;

typedef enum {
    FORMAT_LINES,
    FORMAT_BAR
} FormatKind;

typedef struct {
    char *name;
    char *title;
    char *framework; /* NULL if the format does not tell */
    FormatKind kind;
    int window;            /* steps that `window` averages; 0 means those since the line before */
    int lag;               /* steps that a bar's count is behind */
    Unit unit;             /* what the counter counts */
    bool unit_is_sure;     /* even if each line turns out to have its own epoch */
    char *throughput_unit; /* of `sample_rate`; NULL for samples a second */
    bool shows_mean;       /* a bar whose pace is the mean so far, as in Keras */
    bool pairs_lines;      /* a step's counter and its timer may be on different lines */
    bool newest_first;     /* a table sorted backwards */
    GPtrArray *patterns;   /* tried in order */
} Format;

Format *format_new(const char *name, const char *title);
void format_free(Format *format);

/* Fails on a broken pattern, and on a group whose name is not a field. */
bool format_add_pattern(Format *format, const char *pattern, GError **error);

/* False if none of its patterns can match the line that the grams are of. */
bool format_may_fit(const Format *format, const Grams *grams);

bool format_match(const Format *format, Matcher *matcher, Span line, Reading *reading,
                  Match *match);

/* The number as a field holds it: scaled to seconds, and left out if it is absurd. */
void reading_put(Reading *reading, Field field, Number number, double scale);

const char *field_name(Field field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Format, format_free)
