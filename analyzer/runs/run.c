/* Makes and frees a run. */
#include "analyzer/runs/run.h"

static void source_clear(gpointer data) {
    RunSource *source = data;
    g_free(source->path);
    g_free(source->origin);
    g_free(source->file);
    g_free(source->format);
    g_free(source->assumed);
}

Run *run_new(const char *name) {
    Run *run = g_new0(Run, 1);
    run->name = g_strdup(name);
    run->sources = g_array_new(FALSE, FALSE, sizeof(RunSource));
    run->quotes = quotes_new();
    g_array_set_clear_func(run->sources, source_clear);
    run->timeline = timeline_new();
    run->entities = entities_new();
    run->facts = facts_new();
    return run;
}

void run_free(Run *run) {
    if (run) {
        g_free(run->name);
        g_array_unref(run->sources);
        g_array_unref(run->quotes);
        g_array_unref(run->facts);
        timeline_free(run->timeline);
        g_ptr_array_unref(run->entities);
        transcript_free(run->transcript);
        g_free(run);
    }
}

void run_fetch_quotes(Run *run, GArray *wanted) {
    transcript_quote(run->transcript, g_array_index(run->sources, RunSource, 0).file, wanted,
                     run->quotes);
}
