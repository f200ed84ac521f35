/* Makes and frees a Found, and reads it into a source and an outline. */
#include "analyzer/runs/found.h"

#include "parsers/base/error.h"

#include <unistd.h>

static void found_free(gpointer data) {
    Found *found = data;
    if (found->spooled)
        unlink(found->file);
    g_free(found->path);
    g_free(found->origin);
    g_free(found->file);
    g_clear_pointer(&found->parts, g_array_unref);
    g_free(found->key);
    source_free(found->source);
    g_clear_error(&found->error);
    g_free(found);
}

GPtrArray *found_list_new(void) {
    return g_ptr_array_new_with_free_func(found_free);
}

Found *found_add(GPtrArray *list, const char *path, bool in_folder) {
    Found *found = g_new(Found, 1);
    *found = (Found){.path = g_strdup(path),
                     .origin = g_canonicalize_filename(path, NULL),
                     .file = g_strdup(path),
                     .in_folder = in_folder};
    g_ptr_array_add(list, found);
    return found;
}

void found_pass_over(Found *found, const char *reason) {
    if (!found->error)
        g_set_error_literal(&found->error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, reason);
}

static Outline outline_of(const Source *source) {
    const Timeline *timeline = source->timeline;
    if (!timeline)
        return (Outline){FILE_TELEMETRY, entities_span(source->entities),
                         .tracker = source->tracker};
    const Interval *first = &g_array_index(timeline->steps, Interval, 0);
    double seconds = 0;
    for (const Interval *at = first; at < first + timeline->steps->len; at++) {
        bool follows = at > first && !(at->flags & STARTS_ATTEMPT); /* a sample stands for a gap */
        seconds +=
            at->seconds * (follows ? fmax(((double)at->step - at[-1].step) / at->steps, 1) : 1);
    }
    for (guint i = 0; i < timeline->evaluations->len; i++) {
        const Interval *evaluation = &g_array_index(timeline->evaluations, Interval, i);
        seconds += evaluation->flags & NESTED ? 0 : evaluation->seconds;
    }
    return (Outline){FILE_LOG,
                     timeline_span(timeline),
                     first->step,
                     first[timeline->steps->len - 1].step,
                     source->tracker,
                     timeline->unit,
                     timeline->steps->len,
                     seconds};
}

void found_read(Found *found, const ReadOptions *options, bool identifies) {
    Identity *identity = identifies ? &found->identity : NULL;
    found->was_opened = true;
    found->source = found->parts ? source_read_parts(found->parts, options, identity, &found->error)
                    : found->key ? source_read_mlflow(found->file, found->key, options,
                                                      &found->identity, &found->error)
                                 : source_read(found->file, options, identity, &found->error);
    if (found->source)
        found->outline = outline_of(found->source);
}
