/* Reads the kernel's running totals into a Sample's places, and differences them. */
#include "analyzer/record/machine.h"

#include "analyzer/record/cgroup.h"
#include "analyzer/record/procfs.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SECTOR_BYTES = 512,
    MOST_CPUS = 8192
};

typedef struct {
    double total[MEASURE_COUNT]; /* each in its measure's unit, times seconds */
    double cpu_ticks, periods;   /* what the CPUs' shares and the throttling are of */
} Totals;

struct Machine {
    pid_t job;
    Cgroup cgroup;
    GString *text;
    Totals last;
};

Machine *machine_new(pid_t job, Journal *journal) {
    Machine *machine = g_new(Machine, 1);
    *machine = (Machine){.job = job, .cgroup = cgroup_of(job), .text = g_string_new(NULL)};
    if (isfinite(machine->cgroup.cores))
        journal_fact(journal, "cpu_cap", "%.3g", machine->cgroup.cores);
    if (isfinite(machine->cgroup.memory))
        journal_fact(journal, "memory_cap", "%.0f", machine->cgroup.memory);
    if (!*procfs_read(machine->text, "/proc/pressure/cpu"))
        journal_fact(journal, "missing", "pressure files");
    if (!*procfs_read(machine->text, "/proc/%d/cgroup", job))
        journal_fact(journal, "missing", "cgroup");
    if (!*procfs_read(machine->text, "/proc/%d/schedstat", job))
        journal_fact(journal, "missing", "waits for a CPU");
    return machine;
}

void machine_free(Machine *machine) {
    g_free(machine->cgroup.cpu_stat);
    g_string_free(machine->text, TRUE);
    g_free(machine);
}

static void read_cpus(Machine *machine, Totals *totals, Sample *sample) {
    enum {
        NUMBER,
        USER,
        NICE,
        SYSTEM,
        IDLE,
        IO_WAIT,
        IRQ,
        SOFT_IRQ,
        STEAL,
        FIELDS
    };
    cpu_set_t allowed[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(machine->job, sizeof allowed, allowed) != 0)
        sched_getaffinity(0, sizeof allowed, allowed);
    const char *line = procfs_read(machine->text, "/proc/stat");
    while ((line = procfs_next_line(line)) && g_str_has_prefix(line, "cpu")) {
        double field[FIELDS];
        procfs_numbers(line + strlen("cpu"), field, FIELDS);
        if (!(field[NUMBER] < MOST_CPUS) ||
            !CPU_ISSET_S((size_t)field[NUMBER], sizeof allowed, allowed))
            continue;
        double busy =
            field[USER] + field[NICE] + field[SYSTEM] + field[IRQ] + field[SOFT_IRQ] + field[STEAL];
        totals->total[MACHINE_CPU] += 100 * busy;
        totals->total[MACHINE_IO_WAIT] += 100 * field[IO_WAIT];
        totals->cpu_ticks += busy + field[IDLE] + field[IO_WAIT];
    }
    sample->value[MACHINE_CORES] = (float)CPU_COUNT_S(sizeof allowed, allowed);
    sample->value[MACHINE_RUNNABLE] = (float)procfs_value(machine->text->str, "procs_running") - 1;
}

static void read_memory(Machine *machine, Totals *totals, Sample *sample) {
    const char *text = procfs_read(machine->text, "/proc/meminfo");
    double available = procfs_value(text, "MemAvailable") / 1024;
    sample->value[MACHINE_MEMORY_FREE] = (float)available;
    sample->value[MACHINE_MEMORY_USED] = (float)(procfs_value(text, "MemTotal") / 1024 - available);
    text = procfs_read(machine->text, "/proc/vmstat");
    double page = (double)sysconf(_SC_PAGESIZE);
    totals->total[MACHINE_SWAP_IN] = page * procfs_value(text, "pswpin");
    totals->total[MACHINE_SWAP_OUT] = page * procfs_value(text, "pswpout");
}

/* Partitions, arrays and mapped devices would count the same bytes again. */
static bool is_a_whole_disk(const char *name) {
    g_autofree char *device =
        g_strdup_printf("/sys/block/%.*s/device", (int)strcspn(name, " "), name);
    return access(device, F_OK) == 0;
}

static void read_traffic(Machine *machine, Totals *totals) {
    enum {
        SECTORS_READ = 2,
        SECTORS_WRITTEN = 6,
        BYTES_IN = 0,
        BYTES_OUT = 8,
        FIELDS
    };
    double field[FIELDS];
    for (const char *line = procfs_read(machine->text, "/proc/diskstats"); line;
         line = procfs_next_line(line)) {
        const char *name = line + strspn(line, " 0123456789");
        procfs_numbers(name + strcspn(name, " "), field, FIELDS);
        if (field[SECTORS_READ] > 0 && is_a_whole_disk(name)) {
            totals->total[MACHINE_DISK_READ] += SECTOR_BYTES * field[SECTORS_READ];
            totals->total[MACHINE_DISK_WRITE] += SECTOR_BYTES * field[SECTORS_WRITTEN];
        }
    }
    for (const char *line = procfs_read(machine->text, "/proc/net/dev"); line;
         line = procfs_next_line(line)) {
        procfs_numbers(line + strcspn(line, ":\n"), field, FIELDS);
        if (!isnan(field[BYTES_OUT]) && !g_str_has_prefix(line + strspn(line, " "), "lo:")) {
            totals->total[MACHINE_NETWORK_IN] += field[BYTES_IN];
            totals->total[MACHINE_NETWORK_OUT] += field[BYTES_OUT];
        }
    }
}

static void read_stalls(Machine *machine, Totals *totals) {
    static const char *const resources[] = {"cpu", "io", "memory"};
    for (size_t r = 0; r < G_N_ELEMENTS(resources); r++)
        totals->total[MACHINE_CPU_PRESSURE + r] =
            procfs_value(procfs_read(machine->text, "/proc/pressure/%s", resources[r]), "total=") /
            1e4;
    const char *text =
        machine->cgroup.cpu_stat ? procfs_read(machine->text, "%s", machine->cgroup.cpu_stat) : "";
    totals->periods = procfs_value(text, "nr_periods");
    totals->total[MACHINE_THROTTLED] = 100 * procfs_value(text, "nr_throttled");
}

Sample machine_sample(Machine *machine, double seconds) {
    Sample sample = sample_blank(NAN, 0);
    Totals now = {0};
    read_cpus(machine, &now, &sample);
    read_memory(machine, &now, &sample);
    read_traffic(machine, &now);
    read_stalls(machine, &now);
    const Totals *last = &machine->last;
    for (Measure m = MACHINE_CPU; m <= MACHINE_THROTTLED; m++) {
        double of = m == MACHINE_CPU || m == MACHINE_IO_WAIT ? now.cpu_ticks - last->cpu_ticks
                    : m == MACHINE_THROTTLED                 ? now.periods - last->periods
                                                             : seconds;
        sample.value[m] = (float)((now.total[m] - last->total[m]) / of);
    }
    machine->last = now;
    return sample;
}
