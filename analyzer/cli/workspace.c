/* Loads what the options name, and owns it until the command ends. */
#include "analyzer/cli/workspace.h"

#include "analyzer/pages/spelling.h"
#include "analyzer/store/succession.h"

static bool compile_patterns(Workspace *workspace, const Options *options, GError **error) {
    workspace->pattern = options->pattern ? format_new("pattern", "--pattern") : NULL;
    if (workspace->pattern && !format_add_pattern(workspace->pattern, options->pattern, error)) {
        g_prefix_error(error, "--pattern: ");
        return false;
    }
    workspace->bar = options->bar ? regex_new(options->bar, error) : NULL;
    if (options->bar && !workspace->bar) {
        g_prefix_error(error, "--bar: ");
        return false;
    }
    return true;
}

/* Names all that could change a run's findings: the version, the built-in pages and, after a "+",
 * the user's pages and options. */
static char *name_analysis(const Options *options, const Knowledge *knowledge) {
    g_autofree char *built_in =
        g_strdup_printf("%d.%08x", ANALYSIS_VERSION, (unsigned)knowledge->built_in_digest);
    if (!options->pattern && !options->bar && !options->formats && !options->rules &&
        options->workers < 0 && options->steps_per_epoch == 0)
        return g_steal_pointer(&built_in);
    g_autofree char *settings = g_strdup_printf(
        "%s\n%s\n%d %d %" G_GUINT64_FORMAT, options->pattern ? options->pattern : "",
        options->bar ? options->bar : "", options->workers, options->steps_per_epoch,
        (guint64)knowledge->user_digest);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, settings, -1);
    return g_strdup_printf("%s+%.8s", built_in, digest);
}

Workspace *workspace_new(const Options *options, GError **error) {
    g_autoptr(Workspace) workspace = g_new0(Workspace, 1);
    workspace->options = options;
    workspace->outputs = outputs_plan(options->outputs, options->format, options->db, error);
    workspace->knowledge =
        workspace->outputs ? knowledge_load(options->formats, options->rules, error) : NULL;
    workspace->templates =
        workspace->knowledge
            ? templates_load(options->templates, workspace->knowledge->catalog, error)
            : NULL;
    if (!workspace->templates || !compile_patterns(workspace, options, error))
        return NULL;
    workspace->analysis = name_analysis(options, workspace->knowledge);
    workspace->scanner = (Scanner){
        .saver = {.catalog = workspace->knowledge->catalog,
                  .analysis = workspace->analysis,
                  .keep_details = options->db || outputs_need_details(workspace->outputs)},
        .reading = {workspace->knowledge->catalog, workspace->pattern, workspace->bar,
                    options->steps_per_epoch},
        .workers = options->workers,
        .threads = options->threads,
        .one_run = options->one_run,
        .quiet = options->quiet,
    };
    return g_steal_pointer(&workspace);
}

bool workspace_open_store(Workspace *workspace, StoreAccess access, GError **error) {
    const Options *options = workspace->options;
    Saver *saver = &workspace->scanner.saver;
    if (saver->store)
        return true;
    saver->store = store_open(options->db, access, error);
    if (!saver->store)
        return false;
    saver->engine = engine_new(store_connection(saver->store), workspace->knowledge->book);
    if (!options->rules)
        return true;
    if (!engine_check(saver->engine, error))
        return false;
    spelling_check_rules(workspace->knowledge->book, workspace->knowledge->catalog, saver->engine);
    return true;
}

void workspace_free(Workspace *workspace) {
    if (workspace) {
        engine_free(workspace->scanner.saver.engine);
        if (workspace->scanner.saver.store)
            succession_finish(workspace->scanner.saver.store);
        store_close(workspace->scanner.saver.store);
        knowledge_free(workspace->knowledge);
        templates_free(workspace->templates);
        g_clear_pointer(&workspace->outputs, g_array_unref);
        format_free(workspace->pattern);
        regex_free(workspace->bar);
        g_free(workspace->analysis);
        g_free(workspace);
    }
}
