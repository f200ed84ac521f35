/* Parses the command line with GLib, and suggests a spelling for an unknown option. */
#include "analyzer/cli/options.h"

#include <math.h>
#include <string.h>

/* How far an unknown option may be from a known one for that to be suggested. */
enum {
    NEAR_MISS = 2,        /* edits: two swapped letters, or one name inside the other */
    LETTERS_PER_SLIP = 3, /* a long name is still recognised with more */
    SHORTEST_PART = 3,    /* fewer letters are inside too many names */
};

static size_t edit_distance(const char *a, const char *b) {
    size_t length = strlen(b);
    g_autofree size_t *row = g_new0(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t nearest = MIN(row[j], row[j - 1]);
            size_t best = MIN(nearest + 1, diagonal + (a[i] != b[j - 1]));
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

static bool check_spelling(const GOptionEntry *entries, char **argv, GError **error) {
    for (; *argv && !g_str_equal(*argv, "--"); argv++) {
        if (!g_str_has_prefix(*argv, "--"))
            continue;
        g_autofree char *given = g_strndup(*argv + 2, strcspn(*argv + 2, "="));
        const char *nearest = NULL;
        size_t least = 1 + MAX(strlen(given) / LETTERS_PER_SLIP, (size_t)NEAR_MISS);
        for (const GOptionEntry *entry = entries; *entry->long_name; entry++) {
            size_t distance = edit_distance(given, entry->long_name);
            if (strlen(given) >= SHORTEST_PART &&
                (strstr(entry->long_name, given) || strstr(given, entry->long_name)))
                distance = MIN(distance, (size_t)NEAR_MISS);
            nearest = distance < least ? entry->long_name : nearest;
            least = MIN(least, distance);
        }
        if (least > 0)
            return nearest
                       ? app_fail(error, "unknown option --%s; did you mean --%s?", given, nearest)
                       : app_fail(error, "unknown option --%s; see stallscan --help", given);
    }
    return true;
}

/* GLib does not know "-j4". What follows "--" is not ours to change. */
static GStrv part_joined_counts(int argc, char **argv) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool is_ours = true;
    for (int i = 0; i < argc; i++) {
        is_ours &= !g_str_equal(argv[i], "--");
        bool joined = is_ours && g_str_has_prefix(argv[i], "-j") && g_ascii_isdigit(argv[i][2]);
        if (joined)
            g_strv_builder_add(words, "-j");
        g_strv_builder_add(words, argv[i] + (joined ? 2 : 0));
    }
    return g_strv_builder_end(words);
}

bool options_parse(Options *options, int argc, char **argv, GError **error) {
    *options = (Options){
        .workers = -1, .every = NAN, .duration = NAN, .threads = (int)g_get_num_processors()};
    /* As file names, GLib leaves the values' bytes alone whatever the locale. */
#define TEXT(name, letter, field)                                                                  \
    { name, letter, 0, G_OPTION_ARG_FILENAME, &options->field, NULL, NULL }
#define COUNT(name, letter, field)                                                                 \
    { name, letter, 0, G_OPTION_ARG_INT, &options->field, NULL, NULL }
#define FLAG(name, letter, field)                                                                  \
    { name, letter, 0, G_OPTION_ARG_NONE, &options->field, NULL, NULL }
    const GOptionEntry entries[] = {
        TEXT("format", 'f', format),
        {"output", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->outputs, NULL, NULL},
        TEXT("db", 0, db),
        COUNT("workers", 0, workers),
        FLAG("one-run", 0, one_run),
        TEXT("bar", 0, bar),
        COUNT("steps-per-epoch", 0, steps_per_epoch),
        TEXT("pattern", 0, pattern),
        TEXT("formats", 0, formats),
        TEXT("rules", 0, rules),
        TEXT("templates", 0, templates),
        TEXT("fail-on", 0, fail_on),
        FLAG("full", 0, full),
        FLAG("brief", 0, brief),
        FLAG("no-redact", 0, no_redact),
        COUNT("jobs", 'j', threads),
        FLAG("quiet", 'q', quiet),
        FLAG("help", 'h', help),
        FLAG("version", 0, version),
        TEXT("name", 0, name),
        TEXT("since", 0, since),
        TEXT("until", 0, until),
        TEXT("cause", 0, cause),
        TEXT("severity", 0, severity),
        TEXT("sort", 0, sort),
        TEXT("into", 0, into),
        {"every", 0, 0, G_OPTION_ARG_DOUBLE, &options->every, NULL, NULL},
        {"for", 0, 0, G_OPTION_ARG_DOUBLE, &options->duration, NULL, NULL},
        COUNT("pid", 0, pid),
        FLAG("stacks", 0, stacks),
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) arguments = part_joined_counts(argc, argv);
    if (!check_spelling(entries, arguments, error) ||
        !g_option_context_parse_strv(context, &arguments, error))
        return false;
    options->operands = options->operands ? options->operands : g_new0(char *, 1);
    return true;
}

void options_clear(Options *options) {
    char *strings[] = {options->format,   options->db,    options->bar,       options->pattern,
                       options->formats,  options->rules, options->templates, options->fail_on,
                       options->name,     options->since, options->until,     options->cause,
                       options->severity, options->sort,  options->into};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
    g_strfreev(options->operands);
    g_strfreev(options->outputs);
}
