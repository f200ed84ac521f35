/* A second process that sleeps beside the recorder, for two things that it cannot do itself.
 *
 * It tells a signal to the whole job, which the job has had already, from one to the recorder
 * alone, which must be passed on: only the first kind reaches the standby too. And if the recorder
 * goes while the job still writes, it passes the output on, so that the job never meets a broken
 * pipe. */
#pragma once

#include "analyzer/record/relay.h"

#include <signal.h>

typedef struct {
    pid_t pid;
    int line;       /* to it */
    sigset_t heard; /* that it has reported, and nobody has asked about yet */
} Standby;

/* `signals` must be blocked. */
Standby standby_start(Relay *relay, const sigset_t *signals);

/* Waits a moment to hear whether it has had this signal too. */
bool standby_has_had(Standby *standby, int signal);

/* The stream's reader has gone, so the standby must let go of it too. */
void standby_drop_stream(const Standby *standby, int stream);

/* It ends at once unless `hands_over`; then when the job's last process has closed its output. */
void standby_dismiss(Standby *standby, bool hands_over);
