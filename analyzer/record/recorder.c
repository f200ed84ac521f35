/* One loop waits for the job's output, for signals and for the next sample. The job stays in the
 * recorder's process group and on its terminal, so Ctrl-C and Ctrl-Z reach it as they always do. */
#include "analyzer/record/recorder.h"

#include "analyzer/base/app.h"
#include "analyzer/record/counters.h"
#include "analyzer/record/sampler.h"
#include "analyzer/record/standby.h"
#include "parsers/telemetry/recording.h"
#include "parsers/text/console.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOT_FOUND = 127, /* as a shell exits */
    NOT_RUNNABLE = 126,
    QUIET_MILLISECONDS = 100, /* after the job's end; output that comes later is a straggler's */
    MOST_LAST_READS = 256,
};

static const int PASSED_ON[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                SIGUSR2, SIGALRM, SIGXCPU, SIGURG};
static const double SUSPENDED =
    2; /* seconds beyond a sample's; a shorter gap is only a busy machine */

typedef struct {
    pid_t job;
    Relay relay;
    Standby standby;
    Console *console;
    Journal *output;
    int signals; /* a signalfd */
} Session;

static sigset_t signals_passed_on(void) {
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t s = 0; s < G_N_ELEMENTS(PASSED_ON); s++)
        sigaddset(&signals, PASSED_ON[s]);
    return signals;
}

void record_nothing(char **command) {
    signal(SIGPIPE, SIG_DFL); /* main ignores these two */
    signal(SIGXFSZ, SIG_DFL);
    execvp(command[0], command);
    int status = errno == ENOENT ? NOT_FOUND : NOT_RUNNABLE;
    app_say("%s: %s", command[0], g_strerror(errno));
    _exit(status);
}

static pid_t start_job(char **command, const Relay *relay, const sigset_t *mask, bool stacks) {
    pid_t job = fork();
    if (job != 0)
        return job;
    relay_connect_job(relay);
    setenv("PYTHONUNBUFFERED", "1", false); /* else lines into a file are stamped in bursts */
    if (stacks)
        prctl(PR_SET_PTRACER, getppid()); /* Ubuntu lets only ancestors trace, and py-spy is none */
    sigprocmask(SIG_SETMASK, mask, NULL);
    record_nothing(command);
}

static void write_down(Session *session) {
    console_narrate(session->console, STAMPS_FINE, session->output->pending);
    console_forget(session->console);
    journal_flush(session->output);
}

/* Returns whether anything came. */
static bool pass_output(Session *session, const struct pollfd *watched) {
    bool came = false;
    for (int stream = 0; stream < STREAMS; stream++) {
        Channel *channel = &session->relay.channels[stream];
        char buffer[16 << 10];
        if (!watched[stream].revents)
            continue;
        double clock = (double)g_get_real_time() / G_USEC_PER_SEC;
        console_write(session->console, stream, clock, relay_pass(channel, buffer, sizeof buffer));
        if (channel->from < 0)
            standby_drop_stream(&session->standby, stream);
        came = true;
    }
    write_down(session);
    return came;
}

static void answer_signal(Session *session, bool was_away) {
    struct signalfd_siginfo signal;
    if (read(session->signals, &signal, sizeof signal) != sizeof signal)
        return;
    int number = (int)signal.ssi_signo;
    if (number == SIGWINCH && relay_copy_size(&session->relay))
        kill(session->job,
             SIGWINCH); /* again, since it may have asked before the size was copied */
    else if (number == SIGCONT && was_away)
        g_string_append(session->output->pending, "\n" RECORDING_RESUMED "\n");
    else if (number != SIGWINCH && number != SIGCONT && number != SIGCHLD &&
             !standby_has_had(&session->standby, number))
        kill(session->job, number);
}

static int follow(Session *session, Sampler *sampler) {
    int status = 0;
    bool has_ended = false;
    for (int last_reads = 0; last_reads < MOST_LAST_READS; last_reads += has_ended) {
        struct pollfd watched[] = {{session->relay.channels[0].from, POLLIN, 0},
                                   {session->relay.channels[1].from, POLLIN, 0},
                                   {has_ended ? -1 : session->signals, POLLIN, 0}};
        int patience = has_ended ? QUIET_MILLISECONDS : sampler_run(sampler);
        gint64 due = g_get_monotonic_time() + (gint64)patience * 1000;
        poll(watched, G_N_ELEMENTS(watched), patience);
        if (watched[STREAMS].revents)
            answer_signal(session,
                          (double)(g_get_monotonic_time() - due) > SUSPENDED * G_USEC_PER_SEC);
        bool came = pass_output(session, watched);
        if (has_ended && !came)
            break;
        has_ended = has_ended || waitpid(session->job, &status, WNOHANG) == session->job;
        if (has_ended && !relay_is_open(&session->relay))
            break;
    }
    return status;
}

static Sampler *start_sampler(pid_t job, Schedule schedule, Place *place) {
    g_autofree char *stacks = g_build_filename(place->folder, RECORDING_STACKS, NULL);
    return sampler_start(job, schedule.every, schedule.stacks ? stacks : NULL, &place->samples);
}

int record_command(char **command, Schedule schedule, Place *place) {
    Session session = {.output = &place->output};
    if (!relay_open(&session.relay)) {
        app_say("the job runs unrecorded: its output cannot be passed on (%s)", g_strerror(errno));
        record_nothing(command);
    }
    sigset_t passed_on = signals_passed_on();
    sigset_t watched = passed_on;
    sigset_t as_it_was;
    sigaddset(&watched, SIGCHLD);
    sigaddset(&watched, SIGWINCH);
    sigaddset(&watched, SIGCONT);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the job's status would be lost */
    sigprocmask(SIG_BLOCK, &watched, &as_it_was);
    session.standby = standby_start(&session.relay, &passed_on);
    session.job = start_job(command, &session.relay, &as_it_was, schedule.stacks);
    if (session.job < 0) {
        sigprocmask(SIG_SETMASK, &as_it_was, NULL);
        record_nothing(command);
    }
    relay_close_job_ends(&session.relay);
    session.signals = signalfd(-1, &watched, SFD_CLOEXEC);
    session.console = console_new();
    Sampler *sampler = start_sampler(session.job, schedule, place);
    int status = follow(&session, sampler);
    standby_dismiss(&session.standby, relay_is_open(&session.relay));
    console_close(session.console);
    write_down(&session);
    console_free(session.console);
    sampler_stop(sampler);
    return status;
}

void record_process(pid_t job, Schedule schedule, Place *place) {
    sigset_t stops = signals_passed_on();
    sigprocmask(SIG_BLOCK, &stops, NULL);
    struct pollfd signal = {signalfd(-1, &stops, SFD_CLOEXEC), POLLIN, 0};
    g_autoptr(GString) text = g_string_new(NULL);
    Counters first = {0};
    Counters now = {0};
    counters_read_stat(&first, job, text);
    Sampler *sampler = start_sampler(job, schedule, place);
    double seconds = schedule.duration > 0 ? schedule.duration : INFINITY;
    for (gint64 began = g_get_monotonic_time();
         counters_read_stat(&now, job, text) && now.start == first.start && now.state != 'Z';) {
        int patience = sampler_run(sampler);
        double left = seconds - (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
        if (left <= 0 || poll(&signal, 1, (int)fmin(patience, ceil(1000 * left))) > 0)
            break;
    }
    close(signal.fd);
    sampler_stop(sampler);
}

void end_like(int wait_status) {
    fflush(NULL);
    if (WIFSIGNALED(wait_status)) {
        sigset_t own;
        sigemptyset(&own);
        sigaddset(&own, WTERMSIG(wait_status));
        prctl(PR_SET_DUMPABLE, 0); /* a core file of the recorder would replace the job's */
        signal(WTERMSIG(wait_status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &own, NULL);
        raise(WTERMSIG(wait_status));
    }
    _exit(WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status));
}
