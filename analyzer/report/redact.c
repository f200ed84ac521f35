#include "analyzer/report/redact.h"

#include "parsers/text/regex.h"

#define HOME_FOLDERS "(?:home\\d*|homes|[Uu]sers|Documents and Settings)"
#define WORD "[^\\s\\\\/'\"`,;:()<>\\[\\]|]+"

/* In order: the longer forms must go before their parts. */
static const struct {
    const char *pattern, *replacement;
} SECRETS[] = {
    {"\\b[a-z][a-z0-9+]{1,8}://[^\\s'\"`)\\]>]+", "<url>"},
    {"(?:[A-Za-z]:)?\\\\+Users\\\\+[^\\\\/'\"`]{1,40}(?=\\\\)", "~"},
    {"(?:\\b[A-Za-z]:|(?:/[\\w.-]+){0,3})[\\\\/]+" HOME_FOLDERS "[\\\\/]+" WORD
     "|(?<![\\w/.])/root\\b",
     "~"},
    {"(?<![\\w/.])(/(?:scratch\\d*|u|gpfs|lustre))/" WORD, "$1/<user>"},
    {"[\\w.+-]+@[A-Za-z][\\w-]*(?:\\.[\\w-]+)+", "<email>"},
    {"\\b[a-z_][\\w.-]*@(?:[A-Za-z][\\w-]+|\\d+(?:\\.\\d+){3})", "<user>@<host>"},
    {"\\b(?:GPU|MIG)-[0-9a-fA-F]{8}-[0-9a-fA-F-]{20,}", "GPU-<uuid>"},
    {"(?i)((?:token|api[_ "
     "-]?key|access[_-]?key|secret(?:[_-]?key)?|passw(?:or)?d|auth(?:orization)?|bearer)\\b['\"]?(?"
     ":\\s*[:=]\\s*| )['\"]?)(?:Bearer |Basic )?(?![\\d.]+\\b)[^\\s'\"`,;)]{5,}",
     "$1<token>"},
    {"\\b(?:hf_|gh[pousr]_|github_pat_|glpat-|sk-|xox[abp]-|AKIA|eyJ)[\\w.-]{12,}|\\b(?=\\d*[a-f])["
     "0-9a-f]{32,}\\b",
     "<token>"},
    {"(?<![\\w.])(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)(?![\\w]|"
     "\\.\\d)|\\bip(?:-\\d{1,3}){4}\\b",
     "<address>"},
    {"(?i)(?<![\\w:])(?:(?:[0-9a-f]{1,4}:){5,7}[0-9a-f]{1,4}|(?:[0-9a-f]{1,4}:){1,6}(?::[0-9a-f]{1,"
     "4}){1,6})(?![\\w:])",
     "<address>"},
    {"\\b(?:[A-Za-z0-9][\\w-]*\\.)+(?:com|org|edu|gov|local|internal|cluster|lan|corp|(?:ac|co)\\.["
     "a-z]{2})\\b(?!\\.\\w)",
     "<host>"},
    {"(?i)(\\b(?:host(?:name)?|node(?:name|list)?|master_addr|machine)['\"]?\\s*[:=]\\s*['\"]?)[A-"
     "Za-z][\\w.-]*",
     "$1<host>"},
    {"(?i)(\\b(?:user(?:name)?|logged in as|entity)['\"]?\\s*[:=]\\s*['\"]?)[A-Za-z][\\w.-]*",
     "$1<user>"},
    {"\\b[A-Za-z][\\w.-]*(?=:\\d+:\\d+ \\[\\d+\\] "
     ")|(?<=\\[pod/)[\\w.-]+|(?i)\\b(?:gpu-?)?(?:node|nid|dgx|compute)-?\\d[\\w-]*",
     "<host>"},
    {"(?<=\\[)(?!rank|[\\w.-]*\\.(?:py|cpp|cc|cu|c|h):)[a-z][\\w.-]*(?=:\\d{3,7}\\])", "<host>"},
    {"^(?!rank|step|epoch|iter|top)[a-z][a-z.-]*\\d[\\w.-]*(?=: )", "<host>"},
    {"^([A-Z][a-z]{2} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d) [\\w.-]+ (?=[\\w.-]+(?:\\[\\d+\\])?: )",
     "$1 <host> "},
};

struct Redactor {
    Regex *secrets[G_N_ELEMENTS(SECRETS)];
    Regex *home;
    Matcher *matcher;
    GHashTable *names; /* to their placeholders */
};

Redactor *redactor_new(void) {
    Redactor *redactor = g_new(Redactor, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(SECRETS); i++)
        redactor->secrets[i] = regex_new(SECRETS[i].pattern, NULL);
    redactor->home = regex_new("[\\\\/]" HOME_FOLDERS "[\\\\/]+(" WORD ")", NULL);
    redactor->matcher = matcher_new();
    redactor->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return redactor;
}

void redactor_free(Redactor *redactor) {
    if (!redactor)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(SECRETS); i++)
        regex_free(redactor->secrets[i]);
    regex_free(redactor->home);
    matcher_free(redactor->matcher);
    g_hash_table_unref(redactor->names);
    g_free(redactor);
}

void redactor_learn_name(Redactor *redactor, const char *name, const char *placeholder) {
    static const char *const anonymous[] = {"user", "root", "host", "data",      "train", "test",
                                            "log",  "logs", "None", "localhost", NULL};
    if (strlen(name) >= 3 && !g_strv_contains(anonymous, name))
        g_hash_table_insert(redactor->names, g_strdup(name), (gpointer)placeholder);
}

void redactor_learn_from(Redactor *redactor, const char *text) {
    if (matcher_find(redactor->matcher, redactor->home, span_of(text))) {
        Span found = matcher_group(redactor->matcher, 1);
        g_autofree char *name = g_strndup(found.start, found.length);
        redactor_learn_name(redactor, name, "<user>");
    }
}

void redactor_forget(Redactor *redactor) {
    g_hash_table_remove_all(redactor->names);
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
    for (size_t i = 0; i < G_N_ELEMENTS(SECRETS); i++) {
        if (!matcher_find(redactor->matcher, redactor->secrets[i], span_of(cleaned)))
            continue;
        char *next = regex_replace(redactor->secrets[i], cleaned, SECRETS[i].replacement);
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
