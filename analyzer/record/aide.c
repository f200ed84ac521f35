/* It gets a session of its own, so that the terminal's Ctrl-C is the job's alone. */
#include "analyzer/record/aide.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void detach(G_GNUC_UNUSED gpointer unused) {
    sigset_t none;
    sigemptyset(&none);
    signal(SIGINT, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGINT);
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

Aide aide_start(const char *const *words) {
    Aide aide = NO_AIDE;
    if (!g_spawn_async_with_pipes(NULL, (char **)words, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, detach, NULL,
                                  &aide.pid, NULL, &aide.output, NULL, NULL))
        return NO_AIDE;
    fcntl(aide.output, F_SETFL, O_NONBLOCK);
    return aide;
}

void aide_stop(Aide *aide, double patience) {
    const gulong pause = 10000; /* microseconds */
    if (aide->pid) {
        kill(-aide->pid, SIGINT);
        gint64 deadline = g_get_monotonic_time() + (gint64)(patience * G_USEC_PER_SEC);
        siginfo_t ended = {0};
        while (waitid(P_PID, (id_t)aide->pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
               !ended.si_pid && g_get_monotonic_time() < deadline)
            g_usleep(pause);
        kill(-aide->pid, SIGKILL);                            /* and whatever it has started */
        waitpid(aide->pid, NULL, ended.si_pid ? 0 : WNOHANG); /* a stuck driver outlasts a kill */
    }
    if (aide->output >= 0)
        close(aide->output);
    *aide = NO_AIDE;
}
