/* Collects the names that a text can see, and looks each of its own up among them. */
#include "analyzer/pages/spelling.h"

#include "analyzer/base/app.h"
#include "analyzer/detect/figures.h"
#include "parsers/telemetry/recording.h"
#include "rules/mustache.h"

/* A text that is being checked. */
typedef struct {
    const char *path, *text;
    int first_line;
    GHashTable *known;
    GHashTable *partials; /* NULL where there are none */
} Proof;

static GHashTable *names_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void add_names(GHashTable *known, char **names) {
    for (; *names; names++)
        g_hash_table_add(known, g_strdup(*names));
}

static void add_figures(GHashTable *known, FigureOwner owners) {
    for (Figure figure = 0; figure < FIGURES_DECLARED; figure++) {
        if (FIGURE_TABLE[figure].owner & owners)
            g_hash_table_add(known, g_strdup(FIGURE_TABLE[figure].name));
    }
}

static void add_facts(GHashTable *known, const Catalog *catalog, const char *suffix) {
    add_names(known, (char *[]){RECORDING_FACTS, NULL});
    for (guint i = 0; i < catalog->cues->len; i++) {
        const Cue *cue = &g_array_index(catalog->cues, Cue, i);
        if (cue->kind == CUE_FACT)
            g_hash_table_add(known, g_strconcat(cue->name, suffix, NULL));
    }
}

static void add_framework_options(GHashTable *known, json_t *frameworks) {
    const char *framework = NULL;
    json_t *options = NULL;
    json_object_foreach (frameworks, framework, options) {
        for (void *at = json_object_iter(options); at; at = json_object_iter_next(options, at))
            g_hash_table_add(known, g_strdup(json_object_iter_key(at)));
    }
}

static void warn(const Proof *proof, const char *place, const char *kind, const char *name) {
    int line = proof->first_line;
    for (const char *at = proof->text; at < place; at++)
        line += *at == '\n';
    app_say("%s:%d: warning: no %s is called '%s'", proof->path, line, kind, name);
}

static void check_tag(void *context, const char *name, bool is_partial, const char *place) {
    const Proof *proof = context;
    if (is_partial) {
        if (!proof->partials || !g_hash_table_contains(proof->partials, name))
            warn(proof, place, "template here", name);
        return;
    }
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    for (char **part = parts; *part; part++) {
        if (!g_hash_table_contains(proof->known, *part))
            warn(proof, place, "figure or field here", *part);
    }
}

/* The query's JSON paths, such as '$.wait_seconds'. */
static void check_paths(const Rule *rule) {
    Proof proof = {.path = rule->path, .text = rule->query, .first_line = rule->query_line};
    for (const char *at = rule->query; (at = strstr(at, "'$."));) {
        at += strlen("'$.");
        g_autofree char *name = g_strndup(at, strcspn(at, "'.["));
        const FigureInfo *figure = figure_named(name);
        if (*name && (!figure || figure->owner == OF_REPORT))
            warn(&proof, at, "stored figure", name);
    }
}

static void check_texts(Rule *rule, const RuleBook *book, const Catalog *catalog, Engine *engine) {
    g_autoptr(GHashTable) known = names_new();
    g_auto(GStrv) columns = engine_columns(engine, rule);
    add_names(known, columns);
    add_names(known, (char *[]){"unit", NULL});
    add_facts(known, catalog, "");
    add_facts(known, catalog, "_line");
    add_framework_options(known, book->frameworks);
    if (!rule_explains(rule, "run"))
        add_figures(known, OF_PATTERN);
    for (RuleText text = 0; text < TEXT_COUNT; text++) {
        Proof proof = {rule->path, rule->text[text], rule->text_line[text], known, NULL};
        if (proof.text)
            mustache_visit(proof.text, check_tag, &proof);
    }
}

void spelling_check_rules(const RuleBook *book, const Catalog *catalog, Engine *engine) {
    for (guint i = 0; i < book->rules->len; i++) {
        check_paths(book->rules->pdata[i]);
        check_texts(book->rules->pdata[i], book, catalog, engine);
    }
}

void spelling_check_template(const char *path, const char *text, char **fields,
                             const Catalog *catalog, GHashTable *partials) {
    g_autoptr(GHashTable) known = names_new();
    add_names(known, fields);
    add_figures(known, OF_BOTH);
    add_facts(known, catalog, "");
    mustache_visit(text, check_tag, &(Proof){path, text, 1, known, partials});
}
