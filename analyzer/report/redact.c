/* Applies the patterns of redaction.md, then replaces the names that it has learnt. */
#include "analyzer/report/redact.h"

#include "analyzer/base/assets.h"
#include "analyzer/pages/page.h"

enum {
    SHORTEST_NAME = 3 /* a shorter one would be found in words that have nothing to do with it */
};

typedef struct {
    Regex *regex;
    char *replacement;
} Secret;

struct Redactor {
    const Catalog *catalog;
    GArray *secrets; /* of Secret, in the page's order */
    Regex *user_name;
    Matcher *matcher;
    GHashTable *names; /* to their placeholders */
};

static void secret_clear(gpointer data) {
    Secret *secret = data;
    regex_free(secret->regex);
    g_free(secret->replacement);
}

/* The page is built in and tested, and a report must not go out without it: so this asserts. */
static void read_block(Redactor *redactor, const PagePart *block) {
    if (g_str_equal(block->name, "secret")) {
        g_auto(GStrv) halves = g_strsplit(block->text, "\n=> ", 2);
        Secret secret = {regex_new(halves[0], NULL), g_strdup(halves[1])};
        g_assert(secret.regex && secret.replacement);
        g_array_append_val(redactor->secrets, secret);
    } else if (g_str_equal(block->name, "user-name")) {
        g_assert(!redactor->user_name);
        redactor->user_name = regex_new(block->text, NULL);
    }
}

Redactor *redactor_new(const Catalog *catalog) {
    Redactor *redactor = g_new(Redactor, 1);
    *redactor = (Redactor){catalog, g_array_new(FALSE, FALSE, sizeof(Secret)), NULL, matcher_new(),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(redactor->secrets, secret_clear);
    g_autoptr(Page) page = page_parse(REDACTION_PAGE, asset_text(REDACTION_PAGE), NULL);
    for (guint i = 0; i < page->blocks->len; i++)
        read_block(redactor, &g_array_index(page->blocks, PagePart, i));
    g_assert(redactor->user_name);
    redactor_forget(redactor);
    return redactor;
}

void redactor_free(Redactor *redactor) {
    if (!redactor)
        return;
    g_array_unref(redactor->secrets);
    regex_free(redactor->user_name);
    matcher_free(redactor->matcher);
    g_hash_table_unref(redactor->names);
    g_free(redactor);
}

void redactor_learn_name(Redactor *redactor, const char *name, const char *placeholder) {
    if (strlen(name) >= SHORTEST_NAME &&
        !catalog_lists(redactor->catalog, LIST_ANONYMOUS_NAMES, span_of(name)))
        g_hash_table_insert(redactor->names, g_strdup(name), (gpointer)placeholder);
}

void redactor_learn_from(Redactor *redactor, const char *text) {
    if (matcher_find(redactor->matcher, redactor->user_name, span_of(text))) {
        Span found = matcher_group(redactor->matcher, 1);
        g_autofree char *name = g_strndup(found.start, found.length);
        redactor_learn_name(redactor, name, "<user>");
    }
}

void redactor_forget(Redactor *redactor) {
    g_autofree char *host = g_strndup(g_get_host_name(), strcspn(g_get_host_name(), "."));
    g_hash_table_remove_all(redactor->names);
    redactor_learn_name(redactor, host, "<host>");
    redactor_learn_name(redactor, g_get_user_name(), "<user>");
}

/* The longest learnt name that stands as a word at `at`. */
static const char *name_at(const Redactor *redactor, const char *text, const char *at) {
    const char *longest = NULL;
    GHashTableIter names;
    g_hash_table_iter_init(&names, redactor->names);
    for (gpointer name = NULL;
         (at == text || !g_ascii_isalnum(at[-1])) && g_hash_table_iter_next(&names, &name, NULL);) {
        size_t length = strlen(name);
        if (strncmp(at, name, length) == 0 && !is_letter(at[length]) &&
            (!longest || length > strlen(longest)))
            longest = name;
    }
    return longest;
}

char *redactor_apply(const Redactor *redactor, const char *text) {
    g_autofree char *cleaned = g_strdup(text);
    for (guint i = 0; i < redactor->secrets->len; i++) {
        const Secret *secret = &g_array_index(redactor->secrets, Secret, i);
        if (!matcher_find(redactor->matcher, secret->regex, span_of(cleaned)))
            continue;
        char *next = regex_replace(secret->regex, cleaned, secret->replacement);
        g_free(cleaned);
        cleaned = next;
    }
    GString *out = g_string_new(NULL);
    for (const char *at = cleaned; *at;) {
        const char *name = name_at(redactor, cleaned, at);
        g_string_append_len(out, name ? g_hash_table_lookup(redactor->names, name) : at,
                            name ? -1 : 1);
        at += name ? strlen(name) : 1;
    }
    return g_string_free(out, FALSE);
}
