/* The table of commands, and the checks that the options suit the one that was asked for. */
#include "analyzer/cli/commands.h"

#include <math.h>

static const Command *const NAMED_COMMANDS[] = {
    &COMPARE_COMMAND,   &HISTORY_COMMAND, &REPORT_COMMAND,  &SQL_COMMAND,    &MERGE_COMMAND,
    &REANALYSE_COMMAND, &RULES_COMMAND,   &FORMATS_COMMAND, &RECORD_COMMAND,
};

static const Command *command_named(const char *word) {
    for (size_t i = 0; word && i < G_N_ELEMENTS(NAMED_COMMANDS); i++) {
        const Command *command = NAMED_COMMANDS[i];
        if (g_str_equal(command->name, word) || g_strcmp0(command->alias, word) == 0)
            return command;
    }
    return &SCAN_COMMAND;
}

static bool check_choice(const char *option, const char *value, const char *choices,
                         GError **error) {
    g_auto(GStrv) list = g_strsplit(choices, ", ", -1);
    return !value || g_strv_contains((const char *const *)list, value) ||
           app_fail(error, "--%s takes one of %s, not '%s'", option, choices, value);
}

static bool check_options(const Command *command, const Options *options, GError **error) {
    guint count = g_strv_length(options->operands);
    if (count < command->least_operands || count > command->most_operands ||
        (command->needs_store && !options->db)) {
        return app_fail(error, "usage: stallscan %s (see stallscan --help)", command->usage);
    }
    if (options->workers < -1 || options->steps_per_epoch < 0 || options->threads < 1)
        return app_fail(error, "--workers, --steps-per-epoch and -j take a count");
    if (options->db && !*options->db)
        return app_fail(error, "--db needs a file name");
    if (!command->takes_filters && (options->name || options->since || options->until ||
                                    options->cause || options->severity || options->sort)) {
        return app_fail(
            error,
            "--name, --since, --until, --cause, --severity and --sort belong to stallscan history");
    }
    if (!command->records && (options->into || !isnan(options->every) ||
                              !isnan(options->duration) || options->pid || options->stacks))
        return app_fail(error,
                        "--into, --every, --stacks, --pid and --for belong to stallscan record");
    return check_choice("format", options->format,
                        command->prints_table ? "md, table, csv, json"
                                              : "md, html, xlsx, json, csv",
                        error) &&
           check_choice("fail-on", options->fail_on, "warning, critical", error) &&
           check_choice("severity", options->severity, "info, warning, critical", error) &&
           check_choice("sort", options->sort, "date, name, lost, share, pace", error);
}

Status commands_run(const Options *options, GError **error) {
    const Command *command = command_named(options->operands[0]);
    Options own = *options;
    own.operands += command->name != NULL;
    return check_options(command, &own, error) ? command->run(&own, error) : STATUS_FAILED;
}
