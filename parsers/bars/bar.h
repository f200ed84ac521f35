/* What is kept of a log's progress bars once their frames are gone. */
#pragma once

#include "parsers/formats/format.h"
#include "parsers/model/timeline.h"
#include "parsers/model/values.h"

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
    Unit unit; /* what it says that it counts */
    Basis basis;
    int32_t total;        /* 0 if it shows none */
    int32_t count;        /* the last one drawn */
    int32_t divisor;      /* of every count short of the total, if they may count samples; or 0 */
    int epoch;            /* from its own label, or NO_EPOCH */
    int epoch_remarked;   /* the last that another line named before it began */
    unsigned epoch_lines; /* Remarks.epoch_lines when it began */
    unsigned restarts;    /* Remarks.restarts when it began */
    uint32_t first_record, last_record, line;
    guint first_interval, end_interval; /* its part of BarLog.intervals */
    double seconds;
    double usual_tick;         /* the median seconds of one count */
    double validation_seconds; /* what Keras's closing frame adds for validation */
    double start_clock;        /* NAN without timestamps */
    bool loss_within;          /* a line gave a loss while it advanced */
    bool loss_after;           /* or just as it ended */
    bool spans_epochs;         /* the epoch in its label changed */
    bool clocks_agree;         /* its rate and its elapsed time */
    bool echoes;               /* it ran far faster than the one before it in its stream */
    bool bare;                 /* no label and no loss printed within says that it trains */
    bool guessed;              /* only its duration says that it is the training */
    bool chosen;               /* by --bar */
} Bar;

typedef struct {
    GArray *bars;      /* of Bar, in the order in which they began */
    GArray *intervals; /* of Interval */
    ClockKind clock_kind;
} BarLog;

static inline Bar *bar_at(const BarLog *log, guint i) {
    return &g_array_index(log->bars, Bar, i);
}

/* Folds and bucketed samplers make one loop's length vary by a few per cent. */
static inline bool bar_totals_alike(int32_t a, int32_t b) {
    return ABS(a - b) <= MAX(a, b) / 20;
}

/* A bar that is cleared when done may never draw its last frames, so half is enough. */
static inline bool bar_was_abandoned(const Bar *bar) {
    return bar->count < bar->total / 2;
}
