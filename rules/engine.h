/* Explains a stored run's patterns: for each, the highest-ranked rule whose query yields a row.
 * It sees the store only through its documented views. */
#pragma once

#include "rules/query.h"
#include "rules/rule.h"

typedef struct Engine Engine;

/* Both arguments must outlive the engine. */
Engine *engine_new(sqlite3 *db, const RuleBook *book);
void engine_free(Engine *engine);

/* Compiles every query now, so that a broken page is reported before any work is done. */
bool engine_check(Engine *engine, GError **error);

/* The names of the columns that the rule's query yields; none if it is broken. Caller frees. */
GStrv engine_columns(Engine *engine, Rule *rule);

/* Before a rule is asked, `supply` is called with each table that its query reads. So the caller
 * can put off saving what few rules need. `supply` may be NULL. */
typedef struct {
    void (*supply)(void *context, const char *table);
    void *context;
} Supplier;

/* An array of findings, each an object with the columns of the `finding` table. Caller frees. */
json_t *engine_judge(Engine *engine, sqlite3_int64 run_id, Supplier supplier, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)
