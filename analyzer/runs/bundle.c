/* First finds each run's folder from the files that mark one, then gives every file its part. */
#include "analyzer/runs/bundle.h"

#include "analyzer/runs/event_folders.h"
#include "analyzer/runs/names.h"
#include "parsers/trackers/mlflow_db.h"
#include "parsers/trackers/readers.h"

#define METRICS "metrics/"

typedef struct {
    GPtrArray *files;
    const Catalog *catalog;
    GHashTable *runs;    /* Found by folder */
    GHashTable *writers; /* of event files */
    GHashTable *origins; /* of all the files */
} Bundling;

/* The folder of the MLflow run that this is a metric of; else NULL. */
static char *folder_of_metric(const Bundling *bundling, const char *origin) {
    for (const char *at = origin; (at = strstr(at + 1, "/" METRICS));) {
        g_autofree char *meta = g_strdup_printf("%.*s/meta.yaml", (int)(at - origin), origin);
        if (g_hash_table_contains(bundling->origins, meta))
            return g_path_get_dirname(meta);
    }
    return NULL;
}

static void part_clear(gpointer part) {
    g_free(((Part *)part)->name);
}

static Found *run_at(Bundling *bundling, const char *folder, const Found *member) {
    Found *run = g_hash_table_lookup(bundling->runs, folder);
    if (run)
        return run;
    size_t within = strlen(member->origin) - strlen(folder);
    size_t length = strlen(member->path);
    bool shows_folder =
        length > within && g_str_has_suffix(member->path, member->origin + strlen(folder));
    g_autofree char *path = shows_folder        ? g_strndup(member->path, length - within)
                            : member->in_folder ? g_strdup(name_of(folder))
                                                : g_strdup(member->path);
    run = found_add(bundling->files, path, member->in_folder);
    g_free(run->origin);
    run->origin = g_strconcat(folder, "/", NULL);
    run->parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(run->parts, part_clear);
    g_hash_table_insert(bundling->runs, g_strdup(folder), run);
    return run;
}

static void take(Found *run, Found *file, const char *name, const Reader *reader) {
    if (reader) {
        g_array_append_vals(run->parts, &(Part){file->file, g_strdup(name), reader}, 1);
        run->modified = MAX(run->modified, file->modified);
    }
    g_clear_error(&file->error);
    found_pass_over(file, "a part of a tracker's run");
    file->in_folder = file->is_taken = true;
}

static void take_if_it_marks_a_run(Bundling *bundling, Found *file) {
    const char *name = name_of(file->origin);
    g_autofree char *folder = g_path_get_dirname(file->origin);
    const Reader *reader = NULL;
    if (name_is_of_events(name)) {
        reader = &tensorboard_reader;
        g_free(folder);
        folder = event_folder_of(bundling->writers, bundling->catalog, file->origin);
    } else if (g_str_has_suffix(name, ".wandb") && strstr(name_of(folder), "run-")) {
        reader = &wandb_reader;
    } else if (g_str_equal(name, "wandb-history.jsonl") ||
               g_str_equal(name, "wandb-events.jsonl")) {
        reader = &wandb_lines_reader;
    } else {
        g_free(folder);
        folder = folder_of_metric(bundling, file->origin);
        reader = folder ? &mlflow_metric_reader : NULL;
        name = folder ? file->origin + strlen(folder) + strlen("/" METRICS) : name;
    }
    if (reader)
        take(run_at(bundling, folder, file), file,
             reader == &tensorboard_reader ? file->origin + strlen(folder) + 1 : name, reader);
}

static const Reader *first_reader(const Found *run) {
    return g_array_index(run->parts, Part, 0).reader;
}

/* All else in a run of W&B's or MLflow's is settings, media, or a copy of what is read already. */
static void take_if_it_lies_in_a_run(const Bundling *bundling, Found *file) {
    g_autofree char *folder = g_strdup(file->origin);
    for (char *slash = NULL; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        Found *run = g_hash_table_lookup(bundling->runs, folder);
        const char *within = file->origin + (slash - folder) + 1;
        const Reader *kind = run ? first_reader(run) : NULL;
        bool is_value =
            g_str_has_prefix(within, "params/") || g_str_equal(within, "tags/mlflow.runName");
        if (kind == &tensorboard_reader && name_is_of_settings(within) && !strchr(within, '/'))
            take(run, file, within, &settings_reader);
        else if (kind == &mlflow_metric_reader)
            take(run, file, name_of(within), is_value ? &parameter_reader : NULL);
        else if (kind == &wandb_reader && file->in_folder)
            take(run, file, within, NULL);
        if (file->is_taken)
            return;
    }
}

/* W&B's own diaries have timestamps, and each of Trainer's checkpoints a copy of its state. */
static bool is_a_by_product(const Bundling *bundling, const Found *file) {
    const char *name = name_of(file->origin);
    g_autofree char *folder = g_path_get_dirname(file->origin);
    g_autofree char *above = g_path_get_dirname(folder);
    g_autofree char *final_state = g_build_filename(above, name, NULL);
    return (g_str_has_prefix(name, "debug") && strstr(file->origin, "/wandb/")) ||
           (g_str_equal(name, "trainer_state.json") &&
            g_str_has_prefix(name_of(folder), "checkpoint-") &&
            g_hash_table_contains(bundling->origins, final_state));
}

static void split_database(GPtrArray *files, Found *database) {
    g_auto(GStrv) ids = mlflow_db_list(database->file);
    for (char **id = ids; id && *id; id++) {
        g_autofree char *text = span_to_text(span_of(*id));
        g_autofree char *path = g_strdup_printf("%s/%.8s", database->path, text);
        Found *run = found_add(files, path, true);
        g_free(run->file);
        run->file = g_strdup(database->file);
        run->key = g_strdup(*id);
        run->modified = database->modified;
    }
    if (ids && *ids)
        take(NULL, database, NULL, NULL);
}

void bundle_tracker_runs(GPtrArray *files, const Catalog *catalog) {
    g_autoptr(GHashTable) runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) writers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) origins = g_hash_table_new(g_str_hash, g_str_equal);
    Bundling bundling = {files, catalog, runs, writers, origins};
    guint count = files->len;
    for (guint i = 0; i < count; i++) {
        Found *file = files->pdata[i];
        g_hash_table_add(origins, file->origin);
        if (name_is_of_events(file->origin))
            event_folders_note(writers, file->origin);
    }
    for (guint i = 0; i < count; i++) {
        if (!((Found *)files->pdata[i])->error)
            take_if_it_marks_a_run(&bundling, files->pdata[i]);
    }
    for (guint i = 0; i < count; i++) {
        Found *file = files->pdata[i];
        if (!file->error && g_hash_table_size(runs) > 0)
            take_if_it_lies_in_a_run(&bundling, file);
        if (file->in_folder && is_a_by_product(&bundling, file))
            found_pass_over(file, "a tracker's by-product");
        if (!file->error && name_is_of_database(catalog, file->origin))
            split_database(files, file);
    }
}
