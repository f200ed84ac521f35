/* One function for each group of tables. */
#include "analyzer/store/save.h"

#include "analyzer/base/assets.h"
#include "analyzer/runs/align.h"
#include "analyzer/runs/job_key.h"
#include "analyzer/store/chunks.h"
#include "analyzer/store/entities.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof(Point) == 16); /* chart.points */
G_STATIC_ASSERT(UNIT_COUNT == 7 && BASIS_THROUGHPUT == 8); /* the `runs` and `steps` views */

static char *valid(const char *text) {
    return text ? span_to_text(span_of(text)) : NULL;
}

/* The run's own clock: its log's, or else its telemetry's. */
static ClockSpan clock_of(const Run *run) {
    if (!run_has_steps(run))
        return entities_span(run->entities);
    double first = g_array_index(run->timeline->steps, Interval, 0).clock;
    return (ClockSpan){run->timeline->clock_kind, first, first};
}

static void save_identity(const Saver *saver, int64_t id, const Run *run,
                          const Diagnosis *diagnosis) {
    Store *store = saver->store;
    const Timeline *timeline = run->timeline;
    const RunSource *first = &g_array_index(run->sources, RunSource, 0);
    g_autofree char *name = valid(run->name);
    g_autofree char *path = valid(first->path);
    g_autofree char *job = job_key(saver->catalog, run);
    ClockSpan clock = clock_of(run);
    json_auto_t *figures = figures_to_json(&diagnosis->summary);
    store_run(store, "DELETE FROM run WHERE id = ?", "i", id);
    store_run(store,
              "INSERT INTO run VALUES (?, ?, ?, ?, datetime(?, 'unixepoch'), datetime(?, "
              "'unixepoch'), ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL, NULL)",
              "isssdisiiidiidj", id, name, path, job, clock.kind == CLOCK_DATED ? clock.from : NAN,
              first->modified, saver->analysis, (int64_t)timeline->unit, (int64_t)timeline->basis,
              (int64_t)clock.kind, timeline->startup_seconds,
              (int64_t)entities_aligned(run->entities, ENTITY_GPU),
              (int64_t)entities_aligned(run->entities, ENTITY_STORAGE), run->zone_shift, figures);
    for (guint i = 0; i < run->sources->len; i++) {
        const RunSource *source = &g_array_index(run->sources, RunSource, i);
        g_autofree char *shown = valid(source->path);
        store_run(store, "INSERT INTO source VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  "iisssissssii", id, (int64_t)i + 1, shown, source->origin, source->identity.hash,
                  source->identity.size, source->role, source->format, source->match,
                  source->assumed, (int64_t)source->records, (int64_t)source->records_used);
    }
    for (guint i = 0; i < run->facts->len; i++) {
        const Fact *fact = &g_array_index(run->facts, Fact, i);
        store_run(store, "INSERT INTO fact VALUES (?, ?, ?, nullif(?, 0))", "issi", id, fact->name,
                  fact->value, (int64_t)fact->line);
    }
}

static void save_timeline(Store *store, int64_t id, const Timeline *timeline) {
    chunks_save(store, id, "train", timeline->steps);
    chunks_save(store, id, "eval", timeline->evaluations);
    for (guint i = 0; i < timeline->marks->len; i++) {
        const Mark *mark = &g_array_index(timeline->marks, Mark, i);
        store_run(store, "INSERT INTO mark VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "iisiidii", id,
                  (int64_t)i + 1, mark->name, (int64_t)mark->record, (int64_t)mark->line,
                  mark->time_of_day, (int64_t)mark->message, (int64_t)mark->concludes);
    }
    for (guint i = 0; i < timeline->ranks->len; i++) {
        const RankPace *rank = &g_array_index(timeline->ranks, RankPace, i);
        store_run(store, "INSERT INTO rank_pace VALUES (?, ?, ?, ?, ?, ?)", "iiiidd", id,
                  (int64_t)i + 1, (int64_t)rank->rank, (int64_t)rank->count, rank->seconds,
                  rank->data_seconds);
    }
}

static int64_t number_of(const Diagnosis *diagnosis, const Pattern *pattern) {
    guint index = 0;
    return pattern && g_ptr_array_find(diagnosis->patterns, pattern, &index) ? index + 1 : 0;
}

static void save_quotes(Store *store, int64_t id, const Run *run, const Diagnosis *diagnosis) {
    for (guint i = 0; i < diagnosis->quoted->len; i++) {
        const QuoteNeed *need = &g_array_index(diagnosis->quoted, QuoteNeed, i);
        for (guint q = 0; q < run->quotes->len; q++) {
            const Quote *quote = &g_array_index(run->quotes, Quote, q);
            if (quote->record == need->record) {
                store_run(store, "INSERT OR IGNORE INTO quote VALUES (?, ?, ?, ?, ?)", "iiiis", id,
                          number_of(diagnosis, need->pattern), (int64_t)quote->record,
                          (int64_t)quote->line, quote->text);
            }
        }
    }
}

static void save_stretches(Store *store, int64_t id, const GArray *stretches) {
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        store_run(store, "INSERT INTO stretch VALUES (?, ?, ?, ?, ?, ?, ?)", "iiiiids", id,
                  (int64_t)i + 1, (int64_t)stretch->attempt, stretch->first_step,
                  stretch->last_step, stretch->pace, stretch_kind_name(stretch->kind));
    }
}

static void save_diagnosis(Store *store, int64_t id, const Run *run, const Diagnosis *diagnosis) {
    for (guint i = 0; i < diagnosis->patterns->len; i++) {
        const Pattern *pattern = diagnosis->patterns->pdata[i];
        json_auto_t *figures = figures_to_json(&pattern->figures);
        store_run(store, "INSERT INTO pattern VALUES (?, ?, ?, ?, ?, ?)", "iisdjd", id,
                  (int64_t)i + 1, pattern_name(pattern), pattern->share, figures,
                  pattern->lost_share);
    }
    for (BudgetPart part = 0; run_has_steps(run) && part < PART_COUNT; part++) {
        store_run(store, "INSERT INTO budget_part VALUES (?, ?, ?, ?, ?)", "isddd", id,
                  budget_part_name(part), diagnosis->budget[part].seconds,
                  diagnosis->budget[part].error, diagnosis->budget[part].share);
    }
    for (guint i = 0; i < diagnosis->charts->len; i++) {
        const Chart *chart = &g_array_index(diagnosis->charts, Chart, i);
        store_run(store, "INSERT INTO chart VALUES (?, ?, ?, ?)", "iisb", id,
                  number_of(diagnosis, chart->pattern), chart->name, chart->points);
    }
    save_stretches(store, id, diagnosis->stretches);
    save_quotes(store, id, run, diagnosis);
}

static void save_findings(Store *store, int64_t id, const json_t *findings, bool is_enough) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        store_run(store, asset_sql("store/add-finding"), "iij", id, (int64_t)i + 1,
                  json_array_get(findings, i));
    }
    store_run(store, asset_sql("store/give-verdict"), "ii", id, (int64_t)is_enough);
}

/* Every step, event and sample of a run. */
typedef struct {
    Store *store;
    int64_t id;
    const Run *run;
    bool saved;
} Details;

static void save_details(Details *details) {
    save_timeline(details->store, details->id, details->run->timeline);
    entities_save(details->store, details->id, details->run->entities);
    details->saved = true;
}

/* A rule that reads any other table than these wants the details. */
static void supply_table(void *context, const char *table) {
    static const char *const always_saved[] = {"run",     "source",      "fact",  "pattern",
                                               "finding", "budget_part", "chart", "quote",
                                               "stretch", NULL};
    Details *details = context;
    if (!details->saved && !g_strv_contains(always_saved, table))
        save_details(details);
}

bool save_run(const Saver *saver, int64_t id, const Run *run, const Diagnosis *diagnosis,
              GError **error) {
    Store *store = saver->store;
    save_identity(saver, id, run, diagnosis);
    save_diagnosis(store, id, run, diagnosis);
    Details details = {store, id, run, false};
    if (saver->keep_details)
        save_details(&details);
    Supplier supplier = {supply_table, &details};
    json_auto_t *findings =
        store_ok(store, error) ? engine_judge(saver->engine, id, supplier, error) : NULL;
    if (!findings)
        return false;
    save_findings(store, id, findings, diagnosis->is_enough);
    return store_ok(store, error);
}
