/* Lists /proc once a sample, and looks only at the job's processes and at new ones. */
#include "analyzer/record/processes.h"

#include "analyzer/record/counters.h"
#include "analyzer/record/procfs.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

static const double OTHER_THREADS = 0.1; /* of a core: with less, the first thread tells enough */

typedef struct {
    pid_t pid;
    bool is_member;
    bool is_there;   /* in the latest listing */
    bool by_threads; /* its waits are summed over its threads */
    Counters last;
    double inherited[IO_COUNTERS]; /* from children that have died since the last sample */
} Process;

struct Processes {
    pid_t root;
    GHashTable *known;  /* Process by pid: the machine's, so that each is looked at only once */
    GPtrArray *members; /* parents first */
    GString *text;
    double job_seconds;
    bool begun;
};

Processes *processes_new(pid_t root) {
    Processes *processes = g_new(Processes, 1);
    *processes = (Processes){.root = root,
                             .known = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free),
                             .members = g_ptr_array_new(),
                             .text = g_string_new(NULL),
                             .job_seconds = NAN};
    return processes;
}

void processes_free(Processes *processes) {
    g_hash_table_unref(processes->known);
    g_ptr_array_unref(processes->members);
    g_string_free(processes->text, TRUE);
    g_free(processes);
}

static Process *member_with(const Processes *processes, pid_t pid) {
    Process *process = g_hash_table_lookup(processes->known, &pid);
    return process && process->is_member ? process : NULL;
}

/* Returns the new ones. */
static GPtrArray *list_processes(Processes *processes) {
    GPtrArray *fresh = g_ptr_array_new();
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        Process *process = pid > 0 ? g_hash_table_lookup(processes->known, &pid) : NULL;
        if (pid > 0 && !process) {
            process = g_new(Process, 1);
            *process = (Process){.pid = pid};
            counters_read_stat(&process->last, pid, processes->text);
            g_hash_table_insert(processes->known, &process->pid, process);
            g_ptr_array_add(fresh, process);
        }
        if (process)
            process->is_there = true;
    }
    if (folder)
        closedir(folder);
    return fresh;
}

/* Ids wrap around, so a child may be listed before its parent. */
static void admit_children(Processes *processes, const GPtrArray *fresh) {
    for (guint before = G_MAXUINT; before != processes->members->len;) {
        before = processes->members->len;
        for (guint i = 0; i < fresh->len; i++) {
            Process *process = fresh->pdata[i];
            if (process->is_member ||
                !(process->pid == processes->root || member_with(processes, process->last.parent)))
                continue;
            process->is_member = true;
            process->last =
                (Counters){.start = process->last.start, .parent = process->last.parent};
            g_ptr_array_add(processes->members, process);
        }
    }
}

static gboolean is_gone(G_GNUC_UNUSED gpointer pid, gpointer data, G_GNUC_UNUSED gpointer unused) {
    Process *process = data;
    bool was_there = process->is_there;
    process->is_there = false;
    return !was_there;
}

/* The kernel adds a reaped child's reads and writes to its parent's. */
static void bury_the_dead(Processes *processes, Journal *journal) {
    for (guint i = processes->members->len; i-- > 0;) {
        const Process *process = processes->members->pdata[i];
        if (process->is_there)
            continue;
        Process *parent = member_with(processes, process->last.parent);
        for (int c = 0; parent && c < IO_COUNTERS; c++)
            parent->inherited[c] += process->last.io[c];
        g_string_append_printf(journal->pending, "died %d\n", process->pid);
        g_ptr_array_remove_index(processes->members, i);
    }
    g_hash_table_foreach_remove(processes->known, is_gone, NULL);
}

static Sample sample_of(const Process *process, const Counters *now, double seconds) {
    static const Measure io[IO_COUNTERS] = {PROCESS_READ, PROCESS_DISK_READ, PROCESS_WRITE};
    const Counters *last = &process->last;
    bool by_threads = now->all_waited > 0 && last->all_waited > 0;
    double waited = by_threads ? now->all_waited - last->all_waited : now->waited - last->waited;
    Sample sample = sample_blank(NAN, 0);
    sample.value[PROCESS_CPU] = (float)(100 * (now->seconds - last->seconds) / seconds);
    sample.value[PROCESS_CPU_WAIT] = (float)(100 * waited / seconds);
    sample.value[PROCESS_DISK_WAIT] = now->state == 'D' ? 100 : 0;
    sample.value[PROCESS_MEMORY] = (float)now->resident;
    sample.value[PROCESS_FAULTS] = (float)((now->faults - last->faults) / seconds);
    sample.value[PROCESS_THREADS] = (float)now->threads;
    for (int c = 0; c < IO_COUNTERS; c++)
        sample.value[io[c]] = (float)((now->io[c] - last->io[c] - process->inherited[c]) / seconds);
    return sample;
}

/* Returns its seconds on a CPU so far, with those of the children that it has reaped. */
static double sample_process(Processes *processes, Process *process, double seconds,
                             Journal *journal) {
    Counters now = {0};
    if (!counters_read_stat(&now, process->pid, processes->text) ||
        now.start != process->last.start)
        return process->last.seconds + process->last.reaped_seconds;
    counters_read_rest(&now, process->pid, processes->text);
    process->by_threads |= (now.seconds - process->last.seconds) - (now.ran - process->last.ran) >
                           OTHER_THREADS * seconds;
    if (process->by_threads)
        counters_read_threads(&now, process->pid, processes->text);
    if (!g_str_equal(now.name, process->last.name) ||
        now.only_forked != process->last.only_forked) {
        g_autofree char *program = counters_program(process->pid, processes->text);
        g_string_append_printf(journal->pending, "%s %d %d %s %s %s\n",
                               *process->last.name ? "named" : "born", process->pid, now.parent,
                               now.only_forked ? "forked" : "started", now.name, program);
    }
    Sample sample = sample_of(process, &now, seconds);
    if (processes->begun && now.state != 'Z')
        journal_sample(journal, ENTITY_PROCESS, process->pid, &sample);
    process->by_threads &= sample.value[PROCESS_CPU] >= 100 * OTHER_THREADS;
    process->last = now;
    memset(process->inherited, 0, sizeof process->inherited);
    return now.seconds + now.reaped_seconds;
}

double processes_sample(Processes *processes, double seconds, Journal *journal) {
    g_autoptr(GPtrArray) fresh = list_processes(processes);
    admit_children(processes, fresh);
    bury_the_dead(processes, journal);
    double before = processes->job_seconds;
    processes->job_seconds = 0;
    for (guint i = 0; i < processes->members->len; i++)
        processes->job_seconds +=
            sample_process(processes, processes->members->pdata[i], seconds, journal);
    processes->begun = true;
    return 100 * (processes->job_seconds - before) / seconds;
}

GArray *processes_list(const Processes *processes) {
    GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    for (guint i = 0; i < processes->members->len; i++)
        g_array_append_val(pids, ((Process *)processes->members->pdata[i])->pid);
    return pids;
}
