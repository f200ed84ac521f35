/* Keeps the beat, and calls each source in turn. */
#include "analyzer/record/sampler.h"

#include "analyzer/base/app.h"
#include "analyzer/record/about.h"
#include "analyzer/record/gpu_watch.h"
#include "analyzer/record/machine.h"
#include "analyzer/record/stack_watch.h"
#include "parsers/telemetry/recording.h"

#include <sys/wait.h>
#include <unistd.h>

static const double LOOK_AGAIN = 1.5; /* a factor on the time so far, for what has not shown yet */

struct Sampler {
    double every;
    Journal *journal;
    Processes *processes;
    Machine *machine;
    GpuWatch gpus;
    Discoveries found;
    StackWatch stacks;
    double began, last, next_look; /* by the monotonic clock */
};

static double now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

Sampler *sampler_start(pid_t job, double every, const char *stacks, Journal *journal) {
    g_string_append(journal->pending, RECORDING_OPENING RECORDING_VERSION "\n");
    journal_columns(journal, ENTITY_MACHINE);
    journal_columns(journal, ENTITY_PROCESS);
    journal_columns(journal, ENTITY_GPU);
    siginfo_t unused;
    bool is_own_child = waitid(P_PID, (id_t)job, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
    about_the_system(is_own_child ? getpid() : job, journal); /* a child may be amid its exec */
    Sampler *sampler = g_new(Sampler, 1);
    *sampler = (Sampler){.every = every,
                         .journal = journal,
                         .processes = processes_new(job),
                         .machine = machine_new(job, journal),
                         .gpus = gpu_watch_start(every, journal),
                         .stacks = stack_watch_new(job, stacks)};
    sampler->began = sampler->last = now();
    processes_sample(sampler->processes, every, journal); /* the totals to count from */
    machine_sample(sampler->machine, every);
    journal_flush(journal);
    return sampler;
}

static void take_sample(Sampler *sampler, double seconds) {
    Journal *journal = sampler->journal;
    g_string_append(journal->pending, "at ");
    stamp_append(journal->pending, (double)g_get_real_time() / G_USEC_PER_SEC, true);
    journal->pending->str[journal->pending->len - 1] = '\n';
    Sample machine = machine_sample(sampler->machine, seconds);
    machine.value[MACHINE_JOB_CPU] = (float)processes_sample(sampler->processes, seconds, journal);
    journal_sample(journal, ENTITY_MACHINE, 0, &machine);
    gpu_watch_collect(&sampler->gpus, journal);
    double so_far = sampler->last - sampler->began;
    if (so_far >= sampler->next_look) {
        about_the_job(&sampler->found, sampler->processes, journal);
        sampler->next_look = LOOK_AGAIN * so_far;
    }
    stack_watch_tend(&sampler->stacks, so_far);
    journal_flush(journal);
}

int sampler_run(Sampler *sampler) {
    double seconds = now() - sampler->last;
    if (seconds >= sampler->every) {
        sampler->last += seconds;
        take_sample(sampler, seconds);
    }
    return (int)fmax(ceil(1000 * (sampler->last + sampler->every - now())), 0);
}

void sampler_stop(Sampler *sampler) {
    stack_watch_stop(&sampler->stacks, sampler->journal);
    gpu_watch_stop(&sampler->gpus);
    machine_free(sampler->machine);
    processes_free(sampler->processes);
    g_free(sampler);
}
