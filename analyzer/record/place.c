/* The recorders of one job's nodes must agree on the run's folder without talking to each other. */
#include "analyzer/record/place.h"

#include "analyzer/base/app.h"
#include "parsers/telemetry/recording.h"

#include <errno.h>

enum {
    MOST_NUMBERS = 1000
};

/* The value of one of torchrun's options, under either spelling; NULL if it is not given. */
static const char *option_in(char **command, const char *name) {
    for (; command && *command; command++) {
        g_autofree char *word = g_strdelimit(g_strndup(*command, strcspn(*command, "=")), "_", '-');
        if (g_str_equal(word, name))
            return strchr(*command, '=') ? strchr(*command, '=') + 1 : command[1];
    }
    return NULL;
}

static bool is_several(const char *count) {
    return count && !g_str_equal(count, "1") && !g_str_equal(count, "1:1");
}

/* What tells this recorder from the job's others; NULL if it is the only one. */
static const char *node_of(char **command) {
    if (is_several(g_getenv("SLURM_STEP_NUM_TASKS")) && g_getenv("SLURM_PROCID"))
        return g_getenv("SLURM_PROCID");
    if (!is_several(option_in(command, "--nnodes")))
        return NULL;
    return option_in(command, "--node-rank") ? option_in(command, "--node-rank")
                                             : g_get_host_name();
}

static char *default_name(char **command) {
    const char *job = g_getenv("SLURM_JOB_ID");
    if (job && g_getenv("SLURM_STEP_ID"))
        return g_strdup_printf("stallscan-%s.%s", job, g_getenv("SLURM_STEP_ID"));
    job = job ? job : option_in(command, "--rdzv-id");
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    /* Nodes start seconds or minutes apart. */
    g_autofree char *time = g_date_time_format(now, node_of(command) ? "%Y%m%d" : "%Y%m%d-%H%M%S");
    return g_strdelimit(g_strconcat("stallscan-", job ? job : time, NULL), "/", '-');
}

bool place_open(Place *place, const char *into, char **command, GError **error) {
    g_autofree char *name = into ? g_strdup(into) : default_name(command);
    for (size_t end = strlen(name); end > 1 && name[end - 1] == '/';)
        name[--end] = '\0';
    const char *node = node_of(command);
    *place = (Place){0};
    errno = EEXIST;
    for (int number = 1; errno == EEXIST && number <= MOST_NUMBERS; number++) {
        place_clear(place);
        place->run = number == 1 ? g_strdup(name) : g_strdup_printf("%s-%d", name, number);
        place->folder =
            node ? g_strconcat(place->run, "/" RECORDING_NODE, node, NULL) : g_strdup(place->run);
        if (g_mkdir_with_parents(place->folder, 0777) == 0 &&
            journal_open(&place->samples, place->folder, RECORDING_SAMPLES, &place->complained) &&
            (!command ||
             journal_open(&place->output, place->folder, RECORDING_OUTPUT, &place->complained)))
            return true;
    }
    return app_fail(error, "%s: %s", place->folder, g_strerror(errno));
}

void place_close(Place *place) {
    journal_close(&place->samples);
    journal_close(&place->output);
}

void place_clear(Place *place) {
    place_close(place);
    g_clear_pointer(&place->run, g_free);
    g_clear_pointer(&place->folder, g_free);
}
