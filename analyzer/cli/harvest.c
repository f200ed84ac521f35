/* Turns paths and names into ids of stored runs, and notes the files that gave none. */
#include "analyzer/cli/harvest.h"

#include "analyzer/runs/discover.h"
#include "analyzer/store/known.h"
#include "parsers/base/error.h"

#include <sys/stat.h>

Harvest harvest_new(void) {
    return (Harvest){g_array_new(FALSE, FALSE, sizeof(int64_t)), json_array(), 0, false};
}

void harvest_clear(Harvest *harvest) {
    g_array_unref(harvest->ids);
    json_decref(harvest->skipped);
}

static bool is_same_file(const char *path, const Found *file) {
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (uint64_t)status.st_dev == file->device && (uint64_t)status.st_ino == file->inode;
}

/* A folder may hold the report of an earlier scan, which is no input. */
static bool holds_input(const Workspace *workspace, const Found *file) {
    if (!file->in_folder)
        return true;
    g_autoptr(Source) source = source_read(file->file, &workspace->scanner.reading, NULL, NULL);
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
        if (!file->error ||
            (file->in_folder && !failed && !g_str_equal(file->error->message, REFUSAL_OF_BAR))) {
            harvest->passed_over +=
                file->error && !file->is_taken && !(options->db && is_same_file(options->db, file));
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

/* Where only one file was worth opening, its own reason is the answer. */
static void explain_empty_folder(const char *path, const GPtrArray *files, GError **error) {
    const Found *opened = NULL;
    guint count = 0;
    for (guint i = 0; i < files->len; i++) {
        const Found *file = files->pdata[i];
        opened = file->was_opened ? file : opened;
        count += file->was_opened;
    }
    if (count == 1 && opened->in_folder && opened->error->code == PARSE_ERROR_UNUSABLE) {
        g_autofree char *reason = span_to_text(span_of(opened->error->message));
        app_fail(error, "%s: %s", opened->path, reason);
    } else if (count != 1 || opened->in_folder) {
        app_fail(error, "%s: no training log or telemetry among %u files; name one to see why",
                 path, files->len);
    }
}

bool harvest_files(Harvest *harvest, Workspace *workspace, char **paths, GError **error) {
    g_autoptr(GPtrArray) files = discover(paths, workspace->knowledge->catalog);
    if (!check_outputs(workspace, files, error) ||
        !workspace_open_store(workspace, STORE_CREATE, error))
        return false;
    guint before = harvest->ids->len;
    if (!scan_files(&workspace->scanner, files, harvest->ids, error))
        return false;
    note_unusable(workspace->options, files, harvest);
    if (harvest->ids->len > before)
        return true;
    if (json_array_size(harvest->skipped) < files->len || files->len == 0)
        explain_empty_folder(paths[0], files, error);
    return false;
}

static bool pick_named(GArray *ids, Store *store, const char *db, const char *key, GError **error) {
    g_autoptr(GArray) found = known_find(store, key);
    g_array_append_vals(ids, found->data, found->len);
    return store_ok(store, error) &&
           (found->len > 0 ||
            app_fail(error, "%s: no run is called '%s'; stallscan history lists them", db, key));
}

static bool pick_all(GArray *ids, Store *store, const char *db, GError **error) {
    g_autoptr(GArray) found = store_ids(store, "SELECT id FROM run", "");
    g_array_append_vals(ids, found->data, found->len);
    return store_ok(store, error) && (ids->len > 0 || app_fail(error, "%s: holds no runs", db));
}

bool harvest_stored(Harvest *harvest, Workspace *workspace, char **keys, GError **error) {
    if (!workspace_open_store(workspace, STORE_EXISTING, error))
        return false;
    Store *store = workspace->scanner.saver.store;
    const char *db = workspace->options->db;
    for (char **key = keys; *key; key++) {
        if (!pick_named(harvest->ids, store, db, *key, error))
            return false;
    }
    return keys[0] || pick_all(harvest->ids, store, db, error);
}
