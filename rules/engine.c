/* Asks the rules' queries about each pattern, and fills the winner's texts into a finding. */
#include "rules/engine.h"

#include "rules/mustache.h"
#include "rules/severity.h"

enum {
    INSTRUCTIONS_PER_LOOK = 10000, /* at the clock: well under a millisecond apart */
    QUERY_SECONDS = 3,             /* a query that runs longer is taken to have no end */
    LONGEST_VALUE = 16 << 20,      /* so that a query cannot fill the memory with one string */
};

typedef struct {
    sqlite3_stmt *statement;
    GPtrArray *tables; /* the names of those that it reads */
} Query;

/* The run that is being judged. */
typedef struct {
    sqlite3_int64 run_id;
    Supplier supplier;
    json_t *context; /* loaded for the first finding */
    json_t *findings;
} Hearing;

struct Engine {
    sqlite3 *db;
    const RuleBook *book;
    GHashTable *queries; /* by Rule, compiled when first needed */
    sqlite3_stmt *patterns, *facts;
};

static void free_query(gpointer data) {
    Query *query = data;
    sqlite3_finalize(query->statement);
    g_ptr_array_unref(query->tables);
    g_free(query);
}

Engine *engine_new(sqlite3 *db, const RuleBook *book) {
    Engine *engine = g_new0(Engine, 1);
    engine->db = db;
    engine->book = book;
    engine->queries = g_hash_table_new_full(NULL, NULL, NULL, free_query);
    sqlite3_prepare_v2(
        db, "SELECT number, pattern, share, figures FROM patterns WHERE run_id = ? ORDER BY number",
        -1, &engine->patterns, NULL);
    sqlite3_prepare_v2(db,
                       "SELECT name, value, line FROM facts WHERE run_id = ?1 "
                       "UNION ALL SELECT 'unit', unit, NULL FROM runs WHERE id = ?1",
                       -1, &engine->facts, NULL);
    return engine;
}

void engine_free(Engine *engine) {
    if (engine) {
        g_hash_table_unref(engine->queries);
        sqlite3_finalize(engine->patterns);
        sqlite3_finalize(engine->facts);
        g_free(engine);
    }
}

static const Query *query_for(Engine *engine, Rule *rule, GError **error) {
    Query *query = g_hash_table_lookup(engine->queries, rule);
    if (query)
        return query;
    const char *subject = rule_explains(rule, "run")
                              ? "runs WHERE id = :run"
                              : "patterns WHERE run_id = :run AND number = :number";
    g_autofree char *sql = g_strdup_printf("WITH this AS (SELECT * FROM %s) SELECT * FROM (%s\n)",
                                           subject, rule->query);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    sqlite3_stmt *statement = query_prepare_reading(engine->db, sql, tables, error);
    if (!statement) {
        g_prefix_error(error, "%s:%d: a rule needs one SELECT over the store's views: ", rule->path,
                       rule->query_line);
        return NULL;
    }
    query = g_new(Query, 1);
    *query = (Query){statement, g_steal_pointer(&tables)};
    g_hash_table_insert(engine->queries, rule, query);
    return query;
}

bool engine_check(Engine *engine, GError **error) {
    for (guint i = 0; i < engine->book->rules->len; i++) {
        if (!query_for(engine, engine->book->rules->pdata[i], error))
            return false;
    }
    return true;
}

GStrv engine_columns(Engine *engine, Rule *rule) {
    const Query *query = query_for(engine, rule, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int i = 0; query && i < sqlite3_column_count(query->statement); i++)
        g_strv_builder_add(names, sqlite3_column_name(query->statement, i));
    return g_strv_builder_end(names);
}

static int is_overdue(void *deadline) {
    return g_get_monotonic_time() > *(gint64 *)deadline;
}

/* Sets `row` to the first that the rule's query yields, or to NULL. */
static bool ask(Engine *engine, const Hearing *hearing, Rule *rule, json_int_t number, json_t **row,
                GError **error) {
    const Query *query = query_for(engine, rule, error);
    if (!query)
        return false;
    for (guint i = 0; hearing->supplier.supply && i < query->tables->len; i++)
        hearing->supplier.supply(hearing->supplier.context, query->tables->pdata[i]);
    sqlite3_stmt *statement = query->statement;
    sqlite3_bind_int64(statement, sqlite3_bind_parameter_index(statement, ":run"), hearing->run_id);
    sqlite3_bind_int64(statement, sqlite3_bind_parameter_index(statement, ":number"), number);
    gint64 deadline = g_get_monotonic_time() + (gint64)QUERY_SECONDS * G_USEC_PER_SEC;
    int usual_length = sqlite3_limit(engine->db, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    sqlite3_progress_handler(engine->db, INSTRUCTIONS_PER_LOOK, is_overdue, &deadline);
    int status = sqlite3_step(statement);
    sqlite3_progress_handler(engine->db, 0, NULL, NULL);
    sqlite3_limit(engine->db, SQLITE_LIMIT_LENGTH, usual_length);
    *row = status == SQLITE_ROW ? query_row(statement) : NULL;
    if (status == SQLITE_INTERRUPT) {
        g_set_error(error, QUERY_ERROR, 0, "%s:%d: the query was stopped after %d seconds",
                    rule->path, rule->query_line, QUERY_SECONDS);
    } else if (status != SQLITE_ROW && status != SQLITE_DONE) {
        g_set_error(error, QUERY_ERROR, 0, "%s:%d: %s", rule->path, rule->query_line,
                    sqlite3_errmsg(engine->db));
    }
    sqlite3_reset(statement);
    return status == SQLITE_ROW || status == SQLITE_DONE;
}

/* The run's unit and facts, the lines that state them, and how its framework spells each option. */
static json_t *load_context(Engine *engine, sqlite3_int64 run_id) {
    json_t *context = json_object();
    sqlite3_bind_int64(engine->facts, 1, run_id);
    while (sqlite3_step(engine->facts) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(engine->facts, 0);
        g_autofree char *line_name = g_strconcat(name, "_line", NULL);
        json_object_set_new(context, name, query_value(engine->facts, 1));
        json_object_set_new(context, line_name, query_value(engine->facts, 2));
    }
    sqlite3_reset(engine->facts);
    const char *framework = json_string_value(json_object_get(context, "framework"));
    json_object_update(context, json_object_get(engine->book->frameworks, "default"));
    json_object_update(context,
                       json_object_get(engine->book->frameworks, framework ? framework : ""));
    return context;
}

/* The query's own choice, if it made one of the three. */
static const char *chosen(const json_t *row, const char *column, const char *const choices[3],
                          const char *otherwise) {
    for (int i = 0; i < 3; i++) {
        if (g_strcmp0(json_string_value(json_object_get(row, column)), choices[i]) == 0)
            return choices[i];
    }
    return otherwise;
}

static json_t *make_finding(const Rule *rule, const json_t *context, const json_t *pattern,
                            const json_t *figures, const json_t *row) {
    double share = json_number_value(json_object_get(pattern, "share"));
    const char *by_share = share >= CRITICAL_SHARE  ? "critical"
                           : share >= WARNING_SHARE ? "warning"
                                                    : "info";
    const char *severity =
        rule->is_work
            ? "info"
            : chosen(row, "severity", (const char *[]){"info", "warning", "critical"}, by_share);
    const char *confidence =
        chosen(row, "confidence", (const char *[]){"low", "medium", "high"}, "medium");
    if (json_object_get(figures, "tentative"))
        confidence = g_str_equal(confidence, "high") ? "medium" : "low";
    json_t *finding =
        json_pack("{s:O?, s:s, s:s, s:s, s:s, s:b}", "pattern_number",
                  json_object_get(pattern, "number"), "rule", rule->name, "cause", rule->cause,
                  "severity", severity, "confidence", confidence, "is_work", rule->is_work);
    const json_t *scopes[] = {context, figures, row};
    for (RuleText text = 0; text < TEXT_COUNT; text++) {
        g_autofree char *rendered = mustache_render(rule->text[text] ? rule->text[text] : "",
                                                    scopes, G_N_ELEMENTS(scopes), NULL);
        g_autofree char *lead = NULL;
        json_auto_t *items = mustache_items(rendered, &lead);
        bool is_list = text == TEXT_EVIDENCE || text == TEXT_CANDIDATES;
        if (is_list && *lead)
            json_array_insert_new(items, 0, json_string(lead));
        json_object_set_new(finding, rule_text_key(text),
                            is_list ? json_incref(items)
                            : *lead ? json_string(lead)
                                    : json_null());
    }
    return finding;
}

/* A pattern gets its best rule. Every rule about the whole run is heard. */
static bool judge_pattern(Engine *engine, Hearing *hearing, const json_t *pattern, GError **error) {
    const char *name = json_string_value(json_object_get(pattern, "pattern"));
    const char *figures_text = json_string_value(json_object_get(pattern, "figures"));
    for (guint i = 0; i < engine->book->rules->len; i++) {
        Rule *rule = engine->book->rules->pdata[i];
        json_auto_t *row = NULL;
        if (rule_explains(rule, name) &&
            !ask(engine, hearing, rule, json_integer_value(json_object_get(pattern, "number")),
                 &row, error))
            return false;
        if (!row)
            continue;
        json_auto_t *figures = figures_text ? json_loads(figures_text, 0, NULL) : NULL;
        if (!hearing->context)
            hearing->context = load_context(engine, hearing->run_id);
        json_array_append_new(hearing->findings,
                              make_finding(rule, hearing->context, pattern, figures, row));
        if (figures_text)
            break;
    }
    return true;
}

json_t *engine_judge(Engine *engine, sqlite3_int64 run_id, Supplier supplier, GError **error) {
    json_auto_t *patterns = json_array();
    sqlite3_bind_int64(engine->patterns, 1, run_id);
    while (sqlite3_step(engine->patterns) == SQLITE_ROW)
        json_array_append_new(patterns, query_row(engine->patterns));
    sqlite3_reset(engine->patterns);
    json_array_append_new(patterns, json_pack("{s:s}", "pattern", "run"));
    json_auto_t *findings = json_array();
    Hearing hearing = {run_id, supplier, NULL, findings};
    bool judged = true;
    for (size_t i = 0; judged && i < json_array_size(patterns); i++)
        judged = judge_pattern(engine, &hearing, json_array_get(patterns, i), error);
    json_decref(hearing.context);
    return judged ? json_incref(findings) : NULL;
}
