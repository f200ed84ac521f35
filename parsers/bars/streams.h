/* Sorts bars into streams: the recurrences of one loop in the program. Linear in the bars. */
#pragma once

#include "parsers/bars/bar.h"

enum {
    MOST_STREAMS = 32 /* bars of any further one belong to none */
};

/* The bars of one format, length and purpose. */
typedef struct {
    const Format *format;
    int32_t length;      /* the total, or the count where there is none */
    BarPurpose labelled; /* the purpose that its bars came with */
    BarPurpose purpose;  /* the same, until the caller settles it */
    bool bare, guessed;  /* as in Bar; for the caller too */
    guint bars;
    guint announced;                   /* bars since whose forerunner a line named an epoch */
    guint losses_within, losses_after; /* bars with Bar.loss_within and Bar.loss_after */
    guint echoes;                      /* and with Bar.echoes */
    double seconds, ticks;
    double seconds_left; /* if the log ends inside its last bar */
    Bar *latest;
} Stream;

typedef struct {
    Stream all[MOST_STREAMS]; /* in the order in which they began */
    guint count;
    guint turns[MOST_STREAMS][MOST_STREAMS]; /* how often the first came back after the second */
} Streams;

/* Of the training and the unlabelled bars, whose `echoes` it sets. Caller frees with g_free. */
Streams *streams_gather(BarLog *log);

/* NULL if the bar belongs to none. */
Stream *streams_find(Streams *streams, const Bar *bar);

/* Whether the two alternate as the parts of an epoch do, rather than as the runs of a search. */
bool streams_take_turns(const Streams *streams, guint a, guint b);

/* Whether every other bar echoes, as where the training set is evaluated after each epoch. */
bool stream_is_two(const Stream *stream);
