#include "analyzer/scan/scanner.h"

#include "analyzer/base/parallel.h"
#include "analyzer/runs/assemble.h"
#include "analyzer/store/known.h"
#include "analyzer/store/load.h"
#include "parsers/io/decoder.h"

/* A commit waits for the disk, so runs share one; a kill loses only this much work. */
enum {
    COMMIT_MICROSECONDS = 400000
};

typedef struct {
    const Scanner *scanner;
    GPtrArray *items; /* Found or Plan, by phase */
    GArray *ids;
    gint64 commit_due;
    GError **error;
} Pass;

typedef struct {
    Run *run;
    Diagnosis *diagnosis;
} Outcome;

static void outcome_free(gpointer data) {
    Outcome *outcome = data;
    if (outcome) {
        diagnosis_free(outcome->diagnosis);
        run_free(outcome->run);
        g_free(outcome);
    }
}

/* Checkpoints are large, so what is not text is not hashed. */
static void *identify(void *context, guint item) {
    Found *file = ((Pass *)context)->items->pdata[item];
    g_autoptr(Decoder) text = file->error ? NULL : decoder_open(file->file, &file->error);
    if (text && !input_identify(file->file, G_MAXINT64, &file->identity, &file->error))
        file->identity.hash[0] = '\0';
    return NULL;
}

static void *peek(void *context, guint item) {
    Found *file = ((Pass *)context)->items->pdata[item];
    if (!file->error && !file->recalled)
        source_peek(file->file, &file->may_be_telemetry, &file->error);
    return NULL;
}

static void *outline(void *context, guint item) {
    const Pass *pass = context;
    source_free(assemble_read(pass->items->pdata[item], &pass->scanner->reading));
    return NULL;
}

static void *analyse(void *context, guint item) {
    const Pass *pass = context;
    Run *run =
        assemble_run(pass->items->pdata[item], &pass->scanner->reading, pass->scanner->workers);
    if (!run)
        return NULL;
    Outcome *outcome = g_new(Outcome, 1);
    *outcome = (Outcome){run, diagnose(run)};
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < outcome->diagnosis->quoted->len; i++)
        g_array_append_val(records, g_array_index(outcome->diagnosis->quoted, QuoteNeed, i).record);
    run_fetch_quotes(run, records);
    return outcome;
}

static bool keep(void *context, guint item, void *result) {
    Pass *pass = context;
    const Saver *saver = &pass->scanner->saver;
    const Plan *plan = pass->items->pdata[item];
    Store *store = saver->store;
    Outcome *outcome = result;
    bool lasting = store_is_lasting(store);
    bool saved = true;
    store_begin(store);
    if (outcome) {
        /* A copy of the same log, or another scan, may have put it there meanwhile. */
        int64_t id = lasting ? known_run(store, saver->analysis, plan) : 0;
        if (!id) {
            id = lasting ? known_id_for(outcome->run)
                         : store_run(store, "SELECT max(id) FROM run", "") + 1;
            if (lasting)
                known_supersede(store, id, outcome->run);
            saved = save_run(saver, id, outcome->run, outcome->diagnosis, pass->error);
        }
        g_array_append_val(pass->ids, id);
    }
    outcome_free(outcome);
    for (guint i = 0; lasting && i < plan->members->len; i++)
        known_remember(store, saver->analysis, plan_file(plan, i));
    if (saved && lasting && g_get_monotonic_time() > pass->commit_due) {
        store_commit(store);
        pass->commit_due = g_get_monotonic_time() + COMMIT_MICROSECONDS;
    }
    return saved && store_ok(store, pass->error);
}

static bool run_phase(Pass *pass, GPtrArray *items, const char *activity,
                      void *(*work)(void *, guint)) {
    pass->items = items;
    Batch batch = {pass->scanner->quiet ? NULL : activity,
                   pass->scanner->threads,
                   items->len,
                   pass,
                   work,
                   work == analyse ? keep : NULL,
                   outcome_free};
    return parallel_run(&batch);
}

/* Returns the plans that the store does not hold yet. */
static GPtrArray *set_aside_known(const Pass *pass, GArray *plans) {
    const Saver *saver = &pass->scanner->saver;
    GPtrArray *fresh = g_ptr_array_new();
    store_script(saver->store, "BEGIN");
    for (guint i = 0; i < plans->len; i++) {
        Plan *plan = &g_array_index(plans, Plan, i);
        int64_t id =
            store_is_lasting(saver->store) ? known_run(saver->store, saver->analysis, plan) : 0;
        if (id) {
            g_array_append_val(pass->ids, id);
        } else {
            g_ptr_array_add(fresh, plan);
        }
    }
    store_commit(saver->store);
    return fresh;
}

bool scan_files(const Scanner *scanner, GPtrArray *files, GArray *ids, GError **error) {
    const Saver *saver = &scanner->saver;
    Pass pass = {.scanner = scanner, .ids = ids, .error = error};
    bool lasting = store_is_lasting(saver->store);
    if (lasting) {
        run_phase(&pass, files, "checking file", identify);
        store_script(saver->store, "BEGIN");
        for (guint i = 0; i < files->len; i++) {
            if (!((Found *)files->pdata[i])->error)
                known_recall(saver->store, saver->analysis, files->pdata[i]);
        }
        store_commit(saver->store);
    }
    if (files->len > 1)
        run_phase(&pass, files, "opening file", peek);
    g_autoptr(GPtrArray) in_company = group_in_company(files, scanner->one_run);
    run_phase(&pass, in_company, "matching file", outline);
    g_autoptr(GArray) plans = group_into_runs(files, scanner->one_run);
    g_autoptr(GPtrArray) fresh = set_aside_known(&pass, plans);
    if (!run_phase(&pass, fresh, "diagnosing run", analyse))
        return false;
    for (guint i = 0; lasting && i < in_company->len; i++) {
        store_begin(saver->store);
        known_remember(saver->store, saver->analysis, in_company->pdata[i]);
    }
    store_commit(saver->store);
    return store_ok(saver->store, error);
}

bool scan_stored(const Scanner *scanner, const GArray *ids, GError **error) {
    Store *store = scanner->saver.store;
    for (guint i = 0; i < ids->len; i++) {
        store_begin(store);
        g_autoptr(Run) run = load_run(store, g_array_index(ids, int64_t, i));
        g_autoptr(Diagnosis) diagnosis = run ? diagnose(run) : NULL;
        if (run &&
            !save_run(&scanner->saver, g_array_index(ids, int64_t, i), run, diagnosis, error))
            return false;
        if (i % 256 == 255)
            store_commit(store);
    }
    store_commit(store);
    return store_ok(store, error);
}
