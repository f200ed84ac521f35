/* Keeps their names in a list that a signal's handler can walk. */
#include "analyzer/base/temporary.h"

#include <glib.h>
#include <signal.h>
#include <unistd.h>

static GSList *volatile paths;

static void remove_all(int number) {
    for (const GSList *path = paths; path; path = path->next)
        unlink(path->data);
    signal(number, SIG_DFL);
    raise(number);
}

int temporary_open(const char **path) {
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t s = 0; !paths && s < G_N_ELEMENTS(endings); s++) {
        if (signal(endings[s], remove_all) == SIG_IGN) /* as under nohup */
            signal(endings[s], SIG_IGN);
    }
    char *name = g_build_filename(g_get_tmp_dir(), "stallscan-XXXXXX", NULL);
    paths = g_slist_prepend(paths, name);
    *path = name;
    return g_mkstemp(name);
}
