/* A pseudo-terminal for a terminal and a pipe for anything else; one for both streams where they
 * went to one place, which keeps their order. */
#include "analyzer/record/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static bool open_terminal(Channel *channel) {
    channel->from = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (channel->from < 0 || grantpt(channel->from) != 0 || unlockpt(channel->from) != 0)
        return false;
    channel->job = open(ptsname(channel->from), O_RDWR | O_NOCTTY | O_CLOEXEC);
    struct termios modes;
    if (channel->job < 0 || tcgetattr(channel->to, &modes) != 0)
        return false;
    modes.c_oflag &= ~(tcflag_t)OPOST; /* the real terminal does that */
    return tcsetattr(channel->job, TCSANOW, &modes) == 0;
}

static bool open_channel(Channel *channel) {
    int ends[2];
    if (isatty(channel->to))
        return open_terminal(channel);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *channel = (Channel){ends[0], ends[1], channel->to};
    return true;
}

bool relay_open(Relay *relay) {
    *relay = (Relay){{{-1, -1, STDOUT_FILENO}, {-1, -1, STDERR_FILENO}}};
    struct stat places[STREAMS];
    if (fstat(STDOUT_FILENO, &places[0]) != 0 || fstat(STDERR_FILENO, &places[1]) != 0)
        return false;
    bool is_one_place =
        places[0].st_dev == places[1].st_dev && places[0].st_ino == places[1].st_ino;
    bool opened =
        open_channel(&relay->channels[0]) && (is_one_place || open_channel(&relay->channels[1]));
    relay_copy_size(relay);
    return opened;
}

void relay_connect_job(const Relay *relay) {
    dup2(relay->channels[0].job, STDOUT_FILENO);
    dup2(relay->channels[relay->channels[1].job >= 0].job, STDERR_FILENO);
}

void relay_close_job_ends(Relay *relay) {
    for (Channel *channel = relay->channels; channel < relay->channels + STREAMS; channel++) {
        if (channel->job >= 0)
            close(channel->job);
        channel->job = -1;
    }
}

void relay_close(Channel *channel) {
    if (channel->from >= 0)
        close(channel->from);
    channel->from = -1;
}

/* False only if the reader has gone: the job then meets a closed pipe, as it would have. */
static bool write_all(int descriptor, Span bytes) {
    while (bytes.length > 0) {
        gssize wrote = write(descriptor, bytes.start, bytes.length);
        if (wrote < 0 && errno == EAGAIN)
            poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (wrote < 0 && errno != EINTR)
            return errno != EPIPE;
        bytes = span_between(bytes.start + MAX(wrote, 0), span_end(bytes));
    }
    return true;
}

Span relay_pass(Channel *channel, char *buffer, size_t size) {
    gssize got = read(channel->from, buffer, size);
    Span bytes = {buffer, (size_t)MAX(got, 0)};
    if ((got <= 0 && !(got < 0 && errno == EINTR)) || !write_all(channel->to, bytes))
        relay_close(channel);
    return bytes;
}

bool relay_is_open(const Relay *relay) {
    return relay->channels[0].from >= 0 || relay->channels[1].from >= 0;
}

bool relay_copy_size(const Relay *relay) {
    bool copied = false;
    for (const Channel *channel = relay->channels; channel < relay->channels + STREAMS; channel++) {
        struct winsize size;
        copied |= channel->from >= 0 && ioctl(channel->to, TIOCGWINSZ, &size) == 0 &&
                  ioctl(channel->from, TIOCSWINSZ, &size) == 0;
    }
    return copied;
}
