/* Makes and frees what the readers fill. */
#include "parsers/io/reader.h"

Source *source_new(void) {
    Source *source = g_new(Source, 1);
    *source =
        (Source){.entities = entities_new(), .facts = facts_new(), .transcript = transcript_new()};
    return source;
}

void source_free(Source *source) {
    if (source) {
        timeline_free(source->timeline);
        transcript_free(source->transcript);
        g_ptr_array_unref(source->entities);
        g_array_unref(source->facts);
        g_free(source->format);
        g_free(source->assumed);
        g_free(source->name);
        g_free(source);
    }
}

static void extend(char **text, const char *joint, const char *more) {
    g_autofree char *before = *text;
    *text = before ? g_strconcat(before, joint, more, NULL) : g_strdup(more);
}

void source_name_format(Source *source, const char *format, const char *assumed) {
    extend(&source->format, "+", format);
    if (assumed)
        source_note(source, assumed);
}

void source_note(Source *source, const char *assumed) {
    extend(&source->assumed, "; ", assumed);
}
