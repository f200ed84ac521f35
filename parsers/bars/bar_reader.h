/* Follows the progress bars of a log, nested or not, and times each as it ends. */
#pragma once

#include "parsers/lines/remarks.h"

typedef enum {
    BAR_UNLABELLED,
    BAR_TRAINING,
    BAR_EPOCHS,
    BAR_EVALUATION,
    BAR_CHORE
} BarPurpose;

/* A finished bar. */
typedef struct {
    const Format *format;
    BarPurpose purpose;
    Basis basis;
    int32_t total;      /* 0 if it shows none */
    int32_t count;      /* the last one drawn */
    int epoch;          /* from its own label, or NO_EPOCH */
    int epoch_remarked; /* the last that another line named before it began */
    unsigned restarts;  /* Remarks.restarts when it began */
    uint32_t first_record, last_record, line;
    guint first_interval, end_interval; /* its part of BarLog.intervals */
    double seconds;
    double validation_seconds; /* what Keras's closing frame adds for validation */
    double start_clock;        /* NAN without timestamps */
    bool chosen;               /* by --bar */
} Bar;

typedef struct {
    GArray *bars;      /* of Bar, in the order in which they began */
    GArray *intervals; /* of Interval */
    ClockKind clock_kind;
    int32_t count_divisor; /* the greatest that divides every count short of a total */
} BarLog;

typedef struct BarReader BarReader;

/* `choice` is the user's --bar, or NULL. Both arguments must outlive the reader. */
BarReader *bar_reader_new(Remarks *remarks, Regex *choice);
void bar_reader_free(BarReader *reader);

/* Takes every frame in the record. False if it holds none. */
bool bar_reader_take(BarReader *reader, const Record *record);

/* Frames and intervals held so far. */
size_t bar_reader_size(const BarReader *reader);

/* Ends the bars still open. The log belongs to the reader. */
BarLog *bar_reader_finish(BarReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BarReader, bar_reader_free)
