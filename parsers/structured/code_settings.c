/* Tries the catalog's cues for a few facts on each line of code that is no comment. */
#include "parsers/structured/code_settings.h"

#include "parsers/model/facts.h"

/* Others, such as the device, are as often in a branch that is not taken. */
static const struct {
    const char *name;
    const char
        *idiom; /* a value that says nothing: a loop of `fit(epochs=1)`, a test of one image */
} SETTINGS[] = {{"epochs", "1"}, {"workers", ""}, {"batch_size", "1"}};

/* The one value that the code gives; empty if it gives none, or several. */
static Span agreed_value(Lexicon lexicon, Span code, const Cue *cue, const char *idiom) {
    Span agreed = {0};
    for (Span line; span_next_line(&code, &line);) {
        const char *comment = memchr(line.start, '#', line.length);
        if (!matcher_find(lexicon.matcher, cue->regex,
                          comment ? span_between(line.start, comment) : line))
            continue;
        Span value = matcher_group(lexicon.matcher, 1);
        if (span_is(value, idiom))
            continue;
        if (agreed.length > 0 && !spans_are_equal(value, agreed))
            return (Span){0};
        agreed = value;
    }
    return agreed;
}

void code_settings_note(Lexicon lexicon, Span code, GArray *facts) {
    for (guint c = 0; c < lexicon.catalog->cues->len; c++) {
        const Cue *cue = &g_array_index(lexicon.catalog->cues, Cue, c);
        for (size_t s = 0; cue->kind == CUE_FACT && s < G_N_ELEMENTS(SETTINGS); s++) {
            if (g_str_equal(cue->name, SETTINGS[s].name))
                facts_add(facts, cue->name, agreed_value(lexicon, code, cue, SETTINGS[s].idiom), 0);
        }
    }
}
