/* Reads every file, forms the runs, then diagnoses each. Workers do the reading and diagnosing;
 * the calling thread alone touches the store. */
#include "analyzer/scan/scanner.h"

#include "analyzer/base/parallel.h"
#include "analyzer/runs/assemble.h"
#include "analyzer/scan/shelf.h"
#include "analyzer/store/known.h"
#include "analyzer/store/load.h"
#include "analyzer/store/succession.h"

/* A commit waits for the disk, so runs share one; a kill loses only this much work. */
enum {
    COMMIT_MICROSECONDS = 400000,
    RUNS_PER_COMMIT = 256
};

typedef struct {
    const Scanner *scanner;
    GPtrArray *items;    /* Found or Plan, by phase */
    GHashTable *scanned; /* Found by origin */
    Shelf *shelf;
    bool lasting; /* the store is */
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

static void *identify(void *context, guint item) {
    Found *file = ((Pass *)context)->items->pdata[item];
    input_identify(file->file, G_MAXINT64, &file->identity, &file->error);
    return NULL;
}

static void *read_and_shelve(void *context, guint item) {
    const Pass *pass = context;
    Found *file = pass->items->pdata[item];
    if (!file->error && !file->recalled)
        found_read(file, &pass->scanner->reading, pass->lasting);
    if (file->source)
        shelf_put(pass->shelf, file->source);
    return NULL;
}

static void *analyse(void *context, guint item) {
    const Pass *pass = context;
    const Plan *plan = pass->items->pdata[item];
    for (guint i = 0; i < plan->members->len; i++) {
        Found *file = plan_file(plan, i);
        if (!file->source) {
            found_read(file, &pass->scanner->reading,
                       pass->lasting); /* the store knew it, but not in this company */
        } else if (!shelf_take(pass->shelf, file->source, &file->error)) {
            g_clear_pointer(&file->source, source_free);
        }
    }
    Run *run = assemble_run(plan, pass->scanner->workers);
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
    bool lasting = pass->lasting;
    bool saved = true;
    store_begin(store);
    if (outcome) {
        /* A copy of the same log, or another scan, may have put it there meanwhile. */
        int64_t id = lasting ? known_run(store, saver->analysis, plan, pass->scanned) : 0;
        if (!id) {
            id = lasting ? known_id_for(outcome->run)
                         : store_run(store, "SELECT max(id) FROM run", "") + 1;
            if (lasting)
                succession_settle(store, id, outcome->run, pass->scanned);
            saved = save_run(saver, id, outcome->run, outcome->diagnosis, pass->error);
        }
        g_array_append_val(pass->ids, id);
    }
    outcome_free(outcome);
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
            pass->lasting ? known_run(saver->store, saver->analysis, plan, pass->scanned) : 0;
        if (id) {
            g_array_append_val(pass->ids, id);
        } else {
            g_ptr_array_add(fresh, plan);
        }
    }
    store_commit(saver->store);
    return fresh;
}

/* Hashes the files that the store may know, so that those it does know need not be parsed. */
static void recall(Pass *pass, const GPtrArray *files) {
    const Saver *saver = &pass->scanner->saver;
    g_autoptr(GPtrArray) familiar = g_ptr_array_new();
    store_script(saver->store, "BEGIN");
    for (guint i = 0; i < files->len; i++) {
        if (!((Found *)files->pdata[i])->error && found_is_one_file(files->pdata[i]) &&
            known_size(saver->store, saver->analysis, files->pdata[i]))
            g_ptr_array_add(familiar, files->pdata[i]);
    }
    store_commit(saver->store);
    run_phase(pass, familiar, "checking file", identify);
    store_script(saver->store, "BEGIN");
    for (guint i = 0; i < familiar->len; i++) {
        if (!((Found *)familiar->pdata[i])->error)
            known_recall(saver->store, saver->analysis, familiar->pdata[i]);
    }
    store_commit(saver->store);
}

static void remember(const Pass *pass, const GPtrArray *files) {
    const Saver *saver = &pass->scanner->saver;
    for (guint i = 0; i < files->len; i++)
        known_remember(saver->store, saver->analysis, files->pdata[i]);
}

bool scan_files(const Scanner *scanner, GPtrArray *files, GArray *ids, GError **error) {
    Store *store = scanner->saver.store;
    g_autoptr(Shelf) shelf = shelf_new();
    g_autoptr(GHashTable) scanned = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < files->len; i++)
        g_hash_table_insert(scanned, ((Found *)files->pdata[i])->origin, files->pdata[i]);
    Pass pass = {.scanner = scanner,
                 .scanned = scanned,
                 .shelf = shelf,
                 .lasting = store_is_lasting(store),
                 .ids = ids,
                 .error = error};
    if (pass.lasting)
        recall(&pass, files);
    run_phase(&pass, files, "reading file", read_and_shelve);
    g_autoptr(GArray) plans = group_into_runs(scanner->reading.catalog, files, scanner->one_run);
    g_autoptr(GPtrArray) fresh = set_aside_known(&pass, plans);
    if (pass.lasting)
        remember(&pass, files);
    if (!run_phase(&pass, fresh, "diagnosing run", analyse))
        return false;
    store_commit(store);
    return store_ok(store, error);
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
        if ((i + 1) % RUNS_PER_COMMIT == 0)
            store_commit(store);
    }
    store_commit(store);
    return store_ok(store, error);
}
