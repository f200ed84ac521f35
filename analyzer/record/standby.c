/* The two talk in single bytes: a signal's number one way, and a stream's the other. */
#include "analyzer/record/standby.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOMENT_MILLISECONDS = 100 /* Slurm signals a step's processes one after another */
};

static void stand_by(Relay *relay, int line, const sigset_t *signals) {
    struct pollfd watched[] = {{line, POLLIN, 0}, {signalfd(-1, signals, 0), POLLIN, 0}};
    for (uint8_t byte = 0;;) {
        if (poll(watched, G_N_ELEMENTS(watched), -1) < 0)
            continue;
        struct signalfd_siginfo signal;
        if (watched[1].revents && read(watched[1].fd, &signal, sizeof signal) == sizeof signal)
            send(line, &(uint8_t){(uint8_t)signal.ssi_signo}, 1, MSG_DONTWAIT);
        if (!watched[0].revents)
            continue;
        if (read(line, &byte, 1) != 1)
            return;
        relay_close(&relay->channels[byte != 0]);
    }
}

static void take_over(Relay *relay) {
    char buffer[4096];
    while (relay_is_open(relay)) {
        struct pollfd watched[] = {{relay->channels[0].from, POLLIN, 0},
                                   {relay->channels[1].from, POLLIN, 0}};
        poll(watched, STREAMS, -1);
        for (int stream = 0; stream < STREAMS; stream++) {
            if (watched[stream].revents)
                relay_pass(&relay->channels[stream], buffer, sizeof buffer);
        }
    }
}

Standby standby_start(Relay *relay, const sigset_t *signals) {
    int ends[2] = {-1, -1};
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    close(ends[pid == 0 ? 0 : 1]);
    if (pid != 0)
        return (Standby){.pid = pid, .line = ends[0]};
    close(STDIN_FILENO);
    relay_close_job_ends(relay);
    stand_by(relay, ends[1], signals);
    take_over(relay);
    _exit(0);
}

bool standby_has_had(Standby *standby, int signal) {
    uint8_t heard = 0;
    while (!sigismember(&standby->heard, signal) &&
           poll(&(struct pollfd){standby->line, POLLIN, 0}, 1, MOMENT_MILLISECONDS) > 0 &&
           read(standby->line, &heard, 1) == 1)
        sigaddset(&standby->heard, heard);
    bool has_had = sigismember(&standby->heard, signal);
    sigdelset(&standby->heard, signal);
    return has_had;
}

void standby_drop_stream(const Standby *standby, int stream) {
    send(standby->line, &(uint8_t){(uint8_t)stream}, 1, MSG_DONTWAIT);
}

void standby_dismiss(Standby *standby, bool hands_over) {
    close(standby->line);
    if (standby->pid > 0 && !hands_over) {
        kill(standby->pid, SIGKILL);
        waitpid(standby->pid, NULL, 0);
    }
}
