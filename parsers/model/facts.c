/* A short array searched by name, as a log states few settings. */
#include "parsers/model/facts.h"

enum {
    LONGEST_VALUE = 80
};

static void fact_clear(gpointer fact) {
    g_free(((Fact *)fact)->value);
}

GArray *facts_new(void) {
    GArray *facts = g_array_new(FALSE, FALSE, sizeof(Fact));
    g_array_set_clear_func(facts, fact_clear);
    return facts;
}

const Fact *facts_find(const GArray *facts, const char *name) {
    for (guint i = 0; i < facts->len; i++) {
        if (strcmp(g_array_index(facts, Fact, i).name, name) == 0)
            return &g_array_index(facts, Fact, i);
    }
    return NULL;
}

void facts_add(GArray *facts, const char *name, Span value, uint32_t line) {
    const Fact *known = facts_find(facts, name);
    if (value.length == 0 || (known && (line == 0 || (known->line > 0 && line >= known->line))))
        return;
    if (known) /* readers that share a file do not reach its lines in order */
        g_array_remove_index(facts, (guint)(known - (const Fact *)facts->data));
    Fact fact = {g_intern_string(name),
                 span_to_text(span_head_words(span_trim(value), LONGEST_VALUE)), line};
    g_array_append_val(facts, fact);
}

void facts_merge(GArray *facts, const GArray *more) {
    for (guint i = 0; i < more->len; i++) {
        const Fact *fact = &g_array_index(more, Fact, i);
        facts_add(facts, fact->name, span_of(fact->value), fact->line);
    }
}

int facts_integer(const GArray *facts, const char *name) {
    const Fact *fact = facts_find(facts, name);
    gint64 value = -1;
    return fact && g_ascii_string_to_signed(fact->value, 10, 0, G_MAXINT, &value, NULL) ? (int)value
                                                                                        : -1;
}
