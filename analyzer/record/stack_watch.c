/* py-spy gives up on a job that has no Python yet, and a read that it makes without pausing the job
 * can send it into an endless loop. Either way it is started again, a few times. */
#include "analyzer/record/stack_watch.h"

#include "analyzer/base/app.h"
#include "analyzer/record/counters.h"

#include <unistd.h>

enum {
    MOST_STARTS = 6
};

static const double PYTHON_IS_UP = 1;   /* seconds */
static const double PATIENCE = 5;       /* seconds to write its profile */
static const double SPINNING = 0.8;     /* of a core */
static const double LONGEST_SPIN = 2.5; /* seconds */

StackWatch stack_watch_new(pid_t job, const char *profile) {
    return (StackWatch){
        .job = job, .profile = g_strdup(profile), .py_spy = NO_AIDE, .next_start = PYTHON_IS_UP};
}

static bool has_profile(const StackWatch *watch) {
    return access(watch->profile, F_OK) == 0;
}

static void launch(StackWatch *watch, double so_far) {
    g_autofree char *pid = g_strdup_printf("%d", watch->job);
    watch->py_spy = aide_start((const char *[]){"py-spy", "record", "--nonblocking",
                                                "--subprocesses", "--rate=20", "--format=raw",
                                                "--pid", pid, "--output", watch->profile, NULL});
    watch->is_installed = watch->py_spy.pid;
    watch->starts = watch->is_installed ? watch->starts + 1 : MOST_STARTS;
    watch->next_start = 2 * so_far;
    watch->cpu = watch->busy = 0;
    watch->seen = so_far;
}

static bool has_failed(StackWatch *watch, double so_far) {
    char chatter[1024]; /* a full pipe would stop it */
    gssize got = 0;
    while ((got = read(watch->py_spy.output, chatter, sizeof chatter)) > 0)
        continue;
    g_autoptr(GString) text = g_string_new(NULL);
    Counters counters = {0};
    counters_read_stat(&counters, watch->py_spy.pid, text);
    double seconds = so_far - watch->seen;
    watch->busy = counters.seconds - watch->cpu > SPINNING * seconds ? watch->busy + seconds : 0;
    watch->cpu = counters.seconds;
    watch->seen = so_far;
    return got == 0 || watch->busy > LONGEST_SPIN;
}

void stack_watch_tend(StackWatch *watch, double so_far) {
    const double brief = 0.2; /* the job's output waits meanwhile */
    if (watch->py_spy.pid && has_failed(watch, so_far))
        aide_stop(&watch->py_spy, brief);
    if (watch->profile && !watch->py_spy.pid && watch->starts < MOST_STARTS &&
        so_far >= watch->next_start && !has_profile(watch))
        launch(watch, so_far);
}

void stack_watch_stop(StackWatch *watch, Journal *journal) {
    aide_stop(&watch->py_spy, PATIENCE);
    if (watch->starts > 0 && !has_profile(watch)) {
        journal_fact(journal, "missing", "stacks");
        app_say(watch->is_installed ? "no stacks: py-spy found no Python, or may not trace it here"
                                    : "no stacks: py-spy is not installed (pip install py-spy)");
    }
    g_free(watch->profile);
}
