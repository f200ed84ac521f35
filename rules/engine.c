#include "rules/engine.h"

#include "rules/mustache.h"

enum {
    INSTRUCTIONS_PER_LOOK = 10000,
    QUERY_SECONDS = 3,
    LONGEST_VALUE = 16 << 20,
};

static const double CRITICAL_SHARE = 0.25;
static const double WARNING_SHARE = 0.05;

struct Engine {
    sqlite3 *db;
    const RuleBook *book;
    GHashTable *statements; /* by Rule, compiled when first needed */
    sqlite3_stmt *patterns, *facts;
};

Engine *engine_new(sqlite3 *db, const RuleBook *book) {
    Engine *engine = g_new0(Engine, 1);
    engine->db = db;
    engine->book = book;
    engine->statements = g_hash_table_new_full(NULL, NULL, NULL, query_free);
    sqlite3_prepare_v2(
        db, "SELECT number, pattern, share, figures FROM patterns WHERE run_id = ? ORDER BY number",
        -1, &engine->patterns, NULL);
    sqlite3_prepare_v2(db, "SELECT name, value, line FROM facts WHERE run_id = ?", -1,
                       &engine->facts, NULL);
    return engine;
}

void engine_free(Engine *engine) {
    if (engine) {
        g_hash_table_unref(engine->statements);
        sqlite3_finalize(engine->patterns);
        sqlite3_finalize(engine->facts);
        g_free(engine);
    }
}

static bool explains(const Rule *rule, const char *pattern) {
    return g_strv_contains((const char *const *)rule->patterns, pattern);
}

static sqlite3_stmt *statement_for(Engine *engine, Rule *rule, GError **error) {
    sqlite3_stmt *statement = g_hash_table_lookup(engine->statements, rule);
    if (statement)
        return statement;
    const char *subject = explains(rule, "run")
                              ? "runs WHERE id = :run"
                              : "patterns WHERE run_id = :run AND number = :number";
    g_autofree char *sql = g_strdup_printf("WITH this AS (SELECT * FROM %s) SELECT * FROM (%s\n)",
                                           subject, rule->query);
    statement = query_prepare_reading(engine->db, sql, error);
    if (statement) {
        g_hash_table_insert(engine->statements, rule, statement);
    } else {
        g_prefix_error(error, "%s:%d: a rule needs one SELECT over the store's views: ", rule->path,
                       rule->query_line);
    }
    return statement;
}

bool engine_check(Engine *engine, GError **error) {
    for (guint i = 0; i < engine->book->rules->len; i++) {
        if (!statement_for(engine, engine->book->rules->pdata[i], error))
            return false;
    }
    return true;
}

static int is_overdue(void *deadline) {
    return g_get_monotonic_time() > *(gint64 *)deadline;
}

/* Sets `row` to the first that the rule's query yields, or to NULL. */
static bool ask(Engine *engine, Rule *rule, sqlite3_int64 run_id, json_int_t number, json_t **row,
                GError **error) {
    sqlite3_stmt *statement = statement_for(engine, rule, error);
    if (!statement)
        return false;
    sqlite3_bind_int64(statement, sqlite3_bind_parameter_index(statement, ":run"), run_id);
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

/* The run's facts, the lines that state them, and how its framework spells each option. */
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
static bool judge_pattern(Engine *engine, sqlite3_int64 run_id, const json_t *pattern,
                          json_t **context, json_t *findings, GError **error) {
    const char *name = json_string_value(json_object_get(pattern, "pattern"));
    const char *figures_text = json_string_value(json_object_get(pattern, "figures"));
    for (guint i = 0; i < engine->book->rules->len; i++) {
        Rule *rule = engine->book->rules->pdata[i];
        json_auto_t *row = NULL;
        if (explains(rule, name) &&
            !ask(engine, rule, run_id, json_integer_value(json_object_get(pattern, "number")), &row,
                 error))
            return false;
        if (!row)
            continue;
        json_auto_t *figures = figures_text ? json_loads(figures_text, 0, NULL) : NULL;
        *context = *context ? *context : load_context(engine, run_id);
        json_array_append_new(findings, make_finding(rule, *context, pattern, figures, row));
        if (figures_text)
            break;
    }
    return true;
}

json_t *engine_judge(Engine *engine, sqlite3_int64 run_id, GError **error) {
    json_auto_t *patterns = json_array();
    json_auto_t *findings = json_array();
    json_auto_t *context = NULL;
    sqlite3_bind_int64(engine->patterns, 1, run_id);
    while (sqlite3_step(engine->patterns) == SQLITE_ROW)
        json_array_append_new(patterns, query_row(engine->patterns));
    sqlite3_reset(engine->patterns);
    json_array_append_new(patterns, json_pack("{s:s}", "pattern", "run"));
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        if (!judge_pattern(engine, run_id, json_array_get(patterns, i), &context, findings, error))
            return NULL;
    }
    return json_incref(findings);
}
