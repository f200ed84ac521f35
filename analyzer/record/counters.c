/* The fields are those of proc(5). */
#include "analyzer/record/counters.h"

#include "analyzer/record/procfs.h"

#include <dirent.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

/* Of /proc/PID/stat, counted from the parent's id. */
enum {
    STAT_PARENT = 0,
    STAT_FLAGS = 5,
    STAT_MAJOR_FAULTS = 8,
    STAT_USER = 10,
    STAT_SYSTEM,
    STAT_REAPED_USER,
    STAT_REAPED_SYSTEM,
    STAT_THREADS = 16,
    STAT_START = 18,
    STAT_RESIDENT = 20,
    STAT_FIELDS,
    FORKED_WITHOUT_EXEC = 0x40,
};

static const char WORD_CHARACTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+:";

bool counters_read_stat(Counters *counters, pid_t pid, GString *text) {
    const char *open = strchr(procfs_read(text, "/proc/%d/stat", pid), '(');
    const char *close = strrchr(text->str, ')'); /* the name may hold one too */
    if (!open || !close || close < open || strlen(close) < strlen(") S "))
        return false;
    double field[STAT_FIELDS];
    procfs_numbers(close + strlen(") S "), field, STAT_FIELDS);
    if (isnan(field[STAT_RESIDENT]))
        return false;
    double tick = 1.0 / (double)sysconf(_SC_CLK_TCK);
    g_snprintf(counters->name, sizeof counters->name, "%.*s", MAX((int)(close - open) - 1, 1),
               open + 1);
    g_strcanon(counters->name, WORD_CHARACTERS, '_');
    counters->state = close[2];
    counters->only_forked = (uint64_t)field[STAT_FLAGS] & FORKED_WITHOUT_EXEC;
    counters->parent = (pid_t)field[STAT_PARENT];
    counters->start = field[STAT_START];
    counters->seconds = tick * (field[STAT_USER] + field[STAT_SYSTEM]);
    counters->reaped_seconds = tick * (field[STAT_REAPED_USER] + field[STAT_REAPED_SYSTEM]);
    counters->faults = field[STAT_MAJOR_FAULTS];
    counters->threads = field[STAT_THREADS];
    counters->resident = field[STAT_RESIDENT] * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
    return true;
}

void counters_read_rest(Counters *counters, pid_t pid, GString *text) {
    static const char *const keys[IO_COUNTERS] = {"rchar:", "\nread_bytes:", "wchar:"};
    double nanoseconds[2];
    procfs_numbers(procfs_read(text, "/proc/%d/schedstat", pid), nanoseconds, 2);
    counters->ran = nanoseconds[0] / 1e9;
    counters->waited = nanoseconds[1] / 1e9;
    procfs_read(text, "/proc/%d/io", pid);
    for (int c = 0; c < IO_COUNTERS; c++)
        counters->io[c] = procfs_value(text->str, keys[c]);
}

void counters_read_threads(Counters *counters, pid_t pid, GString *text) {
    g_string_printf(text, "/proc/%d/task", pid);
    DIR *folder = opendir(text->str);
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        double nanoseconds[2] = {0};
        if (entry->d_name[0] != '.')
            procfs_numbers(procfs_read(text, "/proc/%d/task/%s/schedstat", pid, entry->d_name),
                           nanoseconds, 2);
        counters->all_waited += fmax(nanoseconds[1], 0) / 1e9;
    }
    if (folder)
        closedir(folder);
}

char *counters_program(pid_t pid, GString *text) {
    const char *word = procfs_read(text, "/proc/%d/cmdline", pid);
    const char *end = word + text->len;
    const char *slash = strrchr(word, '/');
    if (g_str_has_prefix(slash ? slash + 1 : word, "python")) {
        do
            word += strlen(word) + 1;
        while (word < end && *word == '-');
        word = word < end ? word : text->str;
    }
    /* multiprocessing starts its own with -c "from MODULE import". Other code is nobody's business.
     */
    bool is_code = strchr(word, ' ') || strchr(word, '(');
    word += g_str_has_prefix(word, "from multiprocessing.") ? strlen("from ")
            : is_code                                       ? strlen(word)
                                                            : 0;
    g_autofree char *first = g_strndup(word, strcspn(word, " "));
    return *first ? g_strcanon(g_path_get_basename(first), WORD_CHARACTERS, '_') : g_strdup("-");
}
