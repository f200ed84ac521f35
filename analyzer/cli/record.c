/* `stallscan record` runs or watches a job, records it, and then gives the verdict. */
#include "analyzer/cli/publish.h"

#ifdef __linux__

#include "analyzer/record/recorder.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const double SHORTEST_BEAT = 0.05, LONGEST_BEAT = 3600; /* seconds */

static bool check(const Options *options, GError **error) {
    if ((options->pid != 0) == (options->operands[0] != NULL) ||
        (!isnan(options->duration) && !options->pid))
        return app_fail(error, "usage: stallscan %s (see stallscan --help)", RECORD_COMMAND.usage);
    if (options->every < SHORTEST_BEAT || options->every > LONGEST_BEAT || options->duration <= 0)
        return app_fail(error, "--every takes %g to %g seconds, and --for a number of them",
                        SHORTEST_BEAT, LONGEST_BEAT);
    if (options->pid && (options->pid < 0 || (kill(options->pid, 0) != 0 && errno == ESRCH)))
        return app_fail(error, "--pid: there is no process %d", options->pid);
    g_autoptr(GArray) outputs = outputs_plan(options->outputs, options->format, options->db, error);
    return outputs;
}

/* Standard output is the job's, so the few lines go to standard error. */
static void give_verdict(const Options *options, const Place *place) {
    Options scan = *options;
    scan.operands = (char *[]){place->folder, NULL};
    scan.quiet = true;
    g_autoptr(GError) error = NULL;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (scan.outputs)
        SCAN_COMMAND.run(&scan, &error);
    if (error)
        app_say("%s", error->message);
    scan.outputs = NULL;
    scan.format = NULL;
    scan.brief = scan.bare = true;
    fputc('\n', stderr);
    SCAN_COMMAND.run(&scan, NULL);
    fflush(stdout);
    g_autofree char *quoted = g_shell_quote(place->run);
    app_say("recorded in %s; for the report, run: stallscan %s", place->folder,
            strpbrk(place->run, " '\"$&;()<>|*?") ? quoted : place->run);
}

static Status record(const Options *options, GError **error) {
    if (!check(options, error))
        return STATUS_FAILED;
    char **command = options->pid ? NULL : options->operands;
    Schedule schedule = {isnan(options->every) ? 1 : options->every, fmax(options->duration, 0),
                         options->stacks};
    g_auto(Place) place = {0};
    if (!place_open(&place, options->into, command, error)) {
        if (!command)
            return STATUS_FAILED;
        app_say("%s; the job runs unrecorded", (*error)->message);
        record_nothing(command);
    }
    int status = 0;
    if (command)
        status = record_command(command, schedule, &place);
    else
        record_process(options->pid, schedule, &place);
    place_close(&place);
    give_verdict(options, &place);
    if (command)
        end_like(status);
    return STATUS_OK;
}

#else

static Status record(G_GNUC_UNUSED const Options *options, GError **error) {
    app_fail(error, "record needs Linux; docs/recording.md has a recipe for other systems");
    return STATUS_FAILED;
}

#endif

const Command RECORD_COMMAND = {
    .name = "record",
    .usage = "record [--into DIR] [--every SECONDS] [--stacks] -- COMMAND..., or [--for SECONDS] "
             "--pid PID",
    .most_operands = ANY_NUMBER,
    .records = true,
    .run = record,
};
