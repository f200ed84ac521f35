/* Stands between the job's output and wherever that was going. A terminal stays a terminal and a
 * file stays a stream of the same bytes; the job's input and controlling terminal are not touched.
 */
#pragma once

#include "parsers/text/span.h"

enum {
    STREAMS = 2 /* standard output and error */
};

typedef struct {
    int from; /* the recorder's end; -1 once it has ended, or where both streams share the first */
    int job;  /* the job's end, until it has started */
    int to;
} Channel;

typedef struct {
    Channel channels[STREAMS];
} Relay;

bool relay_open(Relay *relay);

/* In the job's process, before it runs. */
void relay_connect_job(const Relay *relay);

/* In the recorder, once the job has its ends. */
void relay_close_job_ends(Relay *relay);

/* Passes on what the channel has, and returns it, in `buffer`. Empty, with the channel closed, if
 * the job has closed its end or the reader has. */
Span relay_pass(Channel *channel, char *buffer, size_t size);

void relay_close(Channel *channel);
bool relay_is_open(const Relay *relay);

/* Returns whether there is a terminal, whose size has been passed on. */
bool relay_copy_size(const Relay *relay);
