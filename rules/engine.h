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

/* An array of findings, each an object with the columns of the `finding` table. Caller frees. */
json_t *engine_judge(Engine *engine, sqlite3_int64 run_id, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)
