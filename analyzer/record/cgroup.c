/* Walks from the job's groups up to the root, since any on the way may hold the cap. */
#include "analyzer/record/cgroup.h"

#include "analyzer/record/procfs.h"

#include <math.h>
#include <string.h>

#define ROOT "/sys/fs/cgroup"

static const double NO_CAP = 1e18; /* version 1 writes a huge number of bytes for none */

static double number_in(GString *text, const char *folder, const char *name) {
    double number = NAN;
    procfs_numbers(procfs_read(text, "%s/%s", folder, name), &number, 1);
    return number;
}

static void look_at(Cgroup *cgroup, const char *folder, GString *text) {
    double quota[2];
    procfs_numbers(procfs_read(text, "%s/cpu.max", folder), quota, 2);
    double cores = fmin(quota[0] / quota[1], number_in(text, folder, "cpu.cfs_quota_us") /
                                                 number_in(text, folder, "cpu.cfs_period_us"));
    double bytes = fmin(number_in(text, folder, "memory.max"),
                        number_in(text, folder, "memory.limit_in_bytes"));
    if (cores < cgroup->cores) {
        cgroup->cores = cores;
        g_free(cgroup->cpu_stat);
        cgroup->cpu_stat = g_build_filename(folder, "cpu.stat", NULL);
    }
    if (bytes < NO_CAP)
        cgroup->memory = fmin(cgroup->memory, bytes / (1 << 20));
}

Cgroup cgroup_of(pid_t pid) {
    Cgroup cgroup = {INFINITY, INFINITY, NULL};
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(procfs_read(text, "/proc/%d/cgroup", pid), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* id, controllers, path */
        if (g_strv_length(fields) < 3)
            continue;
        g_autofree char *folder = g_build_filename(ROOT, fields[1], fields[2], NULL);
        for (; strlen(folder) >= strlen(ROOT); *strrchr(folder, '/') = '\0')
            look_at(&cgroup, folder, text);
    }
    return cgroup;
}
