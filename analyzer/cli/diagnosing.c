/* The commands that diagnose runs or write their report. */
#include "analyzer/cli/commands.h"
#include "analyzer/cli/workspace.h"
#include "analyzer/store/known.h"
#include "parsers/base/error.h"

#include <sys/stat.h>

/* The runs to report on, and the files that gave none. */
typedef struct {
    GArray *ids;
    json_t *skipped;
    json_int_t passed_over; /* files in folders that are no logs */
    bool read_failed;
} Harvest;

static Harvest harvest_new(void) {
    return (Harvest){g_array_new(FALSE, FALSE, sizeof(int64_t)), json_array(), 0, false};
}

static void harvest_clear(Harvest *harvest) {
    g_array_unref(harvest->ids);
    json_decref(harvest->skipped);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Harvest, harvest_clear)

static bool is_same_file(const char *path, const Found *file) {
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (uint64_t)status.st_dev == file->device && (uint64_t)status.st_ino == file->inode;
}

/* A folder may hold the report of an earlier scan, which is no input. */
static bool holds_input(const Workspace *workspace, const Found *file) {
    if (!file->in_folder)
        return true;
    g_autoptr(Source) source = source_read(file->file, &workspace->scanner.reading, NULL);
    return source != NULL;
}

static bool check_outputs(const Workspace *workspace, GPtrArray *files, GError **error) {
    for (guint o = 0; o < workspace->outputs->len; o++) {
        const char *path = g_array_index(workspace->outputs, Output, o).path;
        for (guint i = files->len; path && i-- > 0;) {
            if (!is_same_file(path, files->pdata[i]))
                continue;
            if (holds_input(workspace, files->pdata[i]))
                return app_fail(error, "%s: is also an input; choose another name for the report",
                                path);
            g_ptr_array_remove_index(files, i);
        }
    }
    return true;
}

static void note_unusable(const Options *options, const GPtrArray *files, Harvest *harvest) {
    for (guint i = 0; i < files->len; i++) {
        const Found *file = files->pdata[i];
        bool failed = file->error && (file->error->code == PARSE_ERROR_IO ||
                                      (file->error->code == PARSE_ERROR_LIMIT && !file->in_folder));
        if (!file->error || (file->in_folder && !failed)) {
            harvest->passed_over +=
                file->error && !(options->db && is_same_file(options->db, file));
            continue;
        }
        g_autofree char *path = span_to_text(span_of(file->path));
        g_autofree char *reason = span_to_text(span_of(file->error->message));
        json_array_append_new(harvest->skipped,
                              json_pack("{s:s, s:s}", "path", path, "reason", reason));
        harvest->read_failed |= failed;
        app_say("%s: %s", path, reason);
    }
}

static bool gather(Workspace *workspace, const Options *options, char **paths, Harvest *harvest,
                   GError **error) {
    g_autoptr(GPtrArray) files = discover(paths);
    if (!check_outputs(workspace, files, error) ||
        (!workspace->scanner.saver.store &&
         !workspace_open_store(workspace, options, STORE_CREATE, error)))
        return false;
    guint before = harvest->ids->len;
    if (!scan_files(&workspace->scanner, files, harvest->ids, error))
        return false;
    note_unusable(options, files, harvest);
    if (harvest->ids->len > before)
        return true;
    if (json_array_size(harvest->skipped) < files->len || files->len == 0) {
        app_fail(error, "%s: no training log or telemetry among %u files; name one to see why",
                 paths[0], files->len);
    }
    return false;
}

static Status publish(const Workspace *workspace, const Options *options, const Harvest *harvest,
                      GError **error) {
    Store *store = workspace->scanner.saver.store;
    ReportRequest request = {store,
                             workspace->templates,
                             harvest->ids,
                             harvest->skipped,
                             harvest->passed_over,
                             options->command == COMMAND_COMPARE,
                             options->full,
                             !options->no_redact};
    g_autoptr(Report) report = report_new(&request);
    if (!outputs_write(workspace->outputs, report, error) || harvest->read_failed)
        return STATUS_FAILED;
    /* Of a comparison, only the later run can fail. */
    for (guint i = request.compares; options->fail_on && i < harvest->ids->len; i++) {
        if (store_run(store, "SELECT severity IN ('critical', ?) FROM run WHERE id = ?", "si",
                      options->fail_on, g_array_index(harvest->ids, int64_t, i)))
            return STATUS_FINDINGS;
    }
    return STATUS_OK;
}

Status command_scan(const Options *options, GError **error) {
    g_auto(Harvest) harvest = harvest_new();
    g_autoptr(Workspace) workspace = workspace_new(options, error);
    return workspace && gather(workspace, options, options->operands, &harvest, error)
               ? publish(workspace, options, &harvest, error)
               : STATUS_FAILED;
}

static bool pick_stored(Store *store, const Options *options, const char *key, GArray *ids,
                        GError **error) {
    g_autoptr(GArray) found = known_find(store, key);
    g_array_append_vals(ids, found->data, found->len);
    return store_ok(store, error) &&
           (found->len > 0 ||
            app_fail(error, "%s: no run is called '%s'; stallscan history lists them", options->db,
                     key));
}

Status command_compare(const Options *options, GError **error) {
    g_auto(Harvest) harvest = harvest_new();
    g_autoptr(Workspace) workspace = workspace_new(options, error);
    if (!workspace)
        return STATUS_FAILED;
    for (guint side = 0; side < 2; side++) {
        char *paths[] = {options->operands[side], NULL};
        bool stored = options->db && !g_file_test(paths[0], G_FILE_TEST_EXISTS) &&
                      !g_str_equal(paths[0], "-");
        if (stored && !workspace->scanner.saver.store &&
            !workspace_open_store(workspace, options, STORE_EXISTING, error))
            return STATUS_FAILED;
        if (!(stored ? pick_stored(workspace->scanner.saver.store, options, paths[0], harvest.ids,
                                   error)
                     : gather(workspace, options, paths, &harvest, error)))
            return STATUS_FAILED;
        if (harvest.ids->len != side + 1) {
            app_fail(error, "%s: holds %u runs; compare needs one on each side", paths[0],
                     harvest.ids->len - side);
            return STATUS_FAILED;
        }
    }
    return publish(workspace, options, &harvest, error);
}

/* The runs that the operands name, or all. */
static Workspace *open_stored(const Options *options, GArray *ids, GError **error) {
    g_autoptr(Workspace) workspace = workspace_new(options, error);
    if (!workspace || !workspace_open_store(workspace, options, STORE_EXISTING, error))
        return NULL;
    Store *store = workspace->scanner.saver.store;
    for (char **key = options->operands; *key; key++) {
        if (!pick_stored(store, options, *key, ids, error))
            return NULL;
    }
    sqlite3_stmt *all = options->operands[0] ? NULL : store_query(store, "SELECT id FROM run", "");
    while (store_next(store, all))
        g_array_append_vals(ids, &(int64_t){sqlite3_column_int64(all, 0)}, 1);
    return store_ok(store, error) &&
                   (ids->len > 0 || app_fail(error, "%s: holds no runs", options->db))
               ? g_steal_pointer(&workspace)
               : NULL;
}

Status command_report(const Options *options, GError **error) {
    g_auto(Harvest) harvest = harvest_new();
    g_autoptr(Workspace) workspace = open_stored(options, harvest.ids, error);
    return workspace ? publish(workspace, options, &harvest, error) : STATUS_FAILED;
}

Status command_reanalyse(const Options *options, GError **error) {
    g_auto(Harvest) harvest = harvest_new();
    g_autoptr(Workspace) workspace = open_stored(options, harvest.ids, error);
    if (!workspace || !scan_stored(&workspace->scanner, harvest.ids, error))
        return STATUS_FAILED;
    if (!options->quiet)
        app_say("%s: re-analysed %u runs", options->db, harvest.ids->len);
    return STATUS_OK;
}
