/* The entry point, where every error ends up as a message and an exit status. */
#include "analyzer/base/assets.h"
#include "analyzer/cli/commands.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

static Status run(const Options *options, GError **error) {
    if (options->help || options->version) {
        fputs(options->help ? asset_text("analyzer/cli/help.txt")
                            : "stallscan " STALLSCAN_VERSION "\n",
              stdout);
        return STATUS_OK;
    }
    return commands_run(options, error);
}

int main(int argc, char **argv) {
    /* A closed pipe or a file-size limit becomes a failed write, which cleans up after itself. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {0};
    Status status =
        options_parse(&options, argc, argv, &error) ? run(&options, &error) : STATUS_FAILED;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        if (errno != EPIPE)
            app_say("standard output: %s", g_strerror(errno));
        status = STATUS_FAILED;
    }
    if (error)
        app_say("%s", error->message);
    return (int)status;
}
