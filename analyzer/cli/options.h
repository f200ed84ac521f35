/* The command line's options and operands, as given. */
#pragma once

#include "analyzer/base/app.h"

/* Strings are NULL where the option was not given. */
typedef struct {
    GStrv operands; /* never NULL */
    GStrv outputs;
    char *format, *db, *bar, *pattern, *formats, *rules, *templates, *fail_on;
    char *name, *since, *until, *cause, *severity, *sort; /* history; `pattern` filters there too */
    char *into;
    double every, duration; /* seconds; NAN where not given */
    int workers, steps_per_epoch, threads, pid;
    gboolean one_run, full, brief, no_redact, quiet, stacks, help, version;
    bool bare; /* no option sets it: the report has no footer */
} Options;

bool options_parse(Options *options, int argc, char **argv, GError **error);
void options_clear(Options *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)
