/* All of it is seen from outside: nothing is run, and nothing imported. */
#include "analyzer/record/about.h"

#include "analyzer/base/folder.h"
#include "analyzer/record/procfs.h"

#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define PACKAGES "site-packages/"

enum {
    PROCESSES_SEARCHED = 8 /* the first, where the trainer is, and the last, where workers are */
};

static const char *const VARIABLES[] = {"OMP_NUM_THREADS",
                                        "MKL_NUM_THREADS",
                                        "OPENBLAS_NUM_THREADS",
                                        "CUDA_VISIBLE_DEVICES",
                                        "CUDA_LAUNCH_BLOCKING",
                                        "NCCL_P2P_DISABLE",
                                        "NCCL_IB_DISABLE",
                                        "PYTORCH_CUDA_ALLOC_CONF",
                                        "SLURM_CPUS_PER_TASK",
                                        "TOKENIZERS_PARALLELISM",
                                        NULL};
static const char *const FRAMEWORKS[] = {
    "torch",        "tensorflow", "jax", "lightning", "pytorch_lightning",
    "transformers", "deepspeed",  NULL};

static bool has_an_accelerator(void) {
    static const char *const devices[] = {"/dev/nvidiactl", "/dev/kfd",           "/dev/dxg",
                                          "/dev/accel",     "/dev/accel0",        "/dev/vfio/0",
                                          "/dev/neuron0",   "/dev/dri/renderD128"};
    for (size_t d = 0; d < G_N_ELEMENTS(devices); d++) {
        if (access(devices[d], F_OK) == 0)
            return true;
    }
    return false;
}

void about_the_system(pid_t job, Journal *journal) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    struct utsname kernel = {0};
    uname(&kernel);
    journal_fact(journal, "os", "%s", system ? system : kernel.sysname);
    journal_fact(journal, "kernel", "%s", kernel.release);
    journal_fact(journal, "host", "%s", kernel.nodename);
    if (!has_an_accelerator())
        journal_fact(journal, "device", "CPU");
    journal_fact(journal, "user", "%s", g_get_user_name());
    journal_fact(journal, "machine_cores", "%ld", sysconf(_SC_NPROCESSORS_ONLN));
    journal_fact(journal, "ram", "%.0f",
                 procfs_value(procfs_read(text, "/proc/meminfo"), "MemTotal") / 1024);
    for (const char *at = procfs_read(text, "/proc/%d/environ", job); at < text->str + text->len;
         at += strlen(at) + 1) {
        g_autofree char *name = g_strndup(at, strcspn(at, "="));
        if (g_strv_contains(VARIABLES, name) && at[strlen(name)])
            journal_fact(journal, "variable", "%s", at);
    }
}

/* The libraries that a process has loaded show where its packages are installed. */
static bool note_packages(pid_t pid, GString *text, Journal *journal) {
    const char *end = strstr(procfs_read(text, "/proc/%d/maps", pid), PACKAGES);
    const char *start = end;
    while (start && start > text->str && start[-1] != ' ')
        start--;
    g_autofree char *folder =
        end ? g_strndup(start, (size_t)(end - start) + strlen(PACKAGES)) : NULL;
    g_autoptr(GPtrArray) names = folder ? folder_list(folder, NULL) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_auto(GStrv) parts = g_regex_split_simple("-|\\.dist-info$", names->pdata[i], 0, 0);
        if (g_strv_length(parts) >= 3 && g_strv_contains(FRAMEWORKS, parts[0]))
            journal_fact(journal, "package", "%s %s", parts[0], parts[1]);
    }
    const char *python = names ? g_strrstr(folder, "/python3.") : NULL;
    if (python)
        journal_fact(journal, "python", "%.*s", (int)strcspn(python + 7, "/"), python + 7);
    return names;
}

/* By the mount's number: asking a share that hangs would hold the job's output up. */
static bool note_file_system(double mount, GString *text, Journal *journal) {
    for (const char *line = procfs_read(text, "/proc/self/mountinfo"); line;
         line = procfs_next_line(line)) {
        const char *type = strstr(line, " - ");
        if (type && g_ascii_strtod(line, NULL) == mount) {
            journal_fact(journal, "data_file_system", "%.*s", (int)strcspn(type + 3, " "),
                         type + 3);
            return true;
        }
    }
    return false;
}

/* A file that is open only for reading, and is none of the program's own, is taken for data. */
static bool note_data(pid_t pid, GString *text, Journal *journal) {
    static const char data[] = "^/(?!(?:proc|sys|dev|usr|etc)/|.*/lib/|.*\\.(?:pyc?|sh)$)";
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GPtrArray) names = folder_list(folder, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *link = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *path = g_file_read_link(link, NULL);
        struct stat access;
        if (path && *path == '/' && lstat(link, &access) == 0 && !(access.st_mode & S_IWUSR) &&
            g_regex_match_simple(data, path, 0, 0)) {
            procfs_read(text, "%sinfo/%s", folder, (const char *)names->pdata[i]);
            return note_file_system(procfs_value(text->str, "mnt_id"), text, journal);
        }
    }
    return false;
}

void about_the_job(Discoveries *found, const Processes *processes, Journal *journal) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) pids = processes_list(processes);
    for (guint i = 0; i < MIN(pids->len, (guint)PROCESSES_SEARCHED); i++) {
        found->knows_packages =
            found->knows_packages || note_packages(g_array_index(pids, pid_t, i), text, journal);
        found->knows_data = found->knows_data ||
                            note_data(g_array_index(pids, pid_t, pids->len - 1 - i), text, journal);
    }
}
