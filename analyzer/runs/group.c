/* Logs start runs or join them as ranks; telemetry then joins by name, folder or clock. */
#include "analyzer/runs/group.h"

#include "analyzer/runs/names.h"
#include "analyzer/runs/recordings.h"
#include "analyzer/runs/same_job.h"

static const double SAME_STEPS_SHARE = 0.8; /* ranks are cut off at slightly different steps */

bool outlines_cover_same_steps(const Outline *a, const Outline *b) {
    double shared = (double)MIN(a->last_step, b->last_step) - MAX(a->first_step, b->first_step);
    return shared >= SAME_STEPS_SHARE * ((double)MAX(a->last_step, b->last_step) -
                                         MIN(a->first_step, b->first_step));
}

static void plan_clear(gpointer plan) {
    g_array_unref(((Plan *)plan)->members);
}

static void join(GArray *members, Found *file, const char *match) {
    g_array_append_vals(members, &(Member){file, match}, 1);
}

static GArray *start_plan(GArray *plans, Found *file) {
    Plan plan = {g_array_new(FALSE, FALSE, sizeof(Member))};
    g_array_append_val(plans, plan);
    join(plan.members, file, NULL);
    return plan.members;
}

static const Outline *outline_of(const GArray *members) {
    return &g_array_index(members, Member, 0).file->outline;
}

/* The tables map a key to lists of members; they own the keys and the GPtrArrays. */
typedef struct {
    const Catalog *catalog;
    GArray *plans;
    GHashTable *by_rank_family, *by_folder, *by_stem;
    GPtrArray *tracked; /* the members of each run that a tracker leads */
} Grouping;

static GHashTable *index_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static void index_add(GHashTable *index, const char *key, GArray *members) {
    GPtrArray *list = g_hash_table_lookup(index, key);
    if (!list) {
        list = g_ptr_array_new();
        g_hash_table_insert(index, g_strdup(key), list);
    }
    g_ptr_array_add(list, members);
}

/* "run1.gpu.csv" and "gpu_run1.csv" go with "run1.log". */
static char *stem_key(const Catalog *catalog, const Found *file) {
    g_autofree char *stem = path_stem(file->origin);
    g_autofree char *folder = g_path_get_dirname(file->origin);
    g_auto(GStrv) words = g_strsplit_set(stem, "._-", -1);
    GString *key = g_string_new(folder);
    for (char **word = words; *word; word++) {
        if (**word && !catalog_lists(catalog, LIST_TOOL_WORDS, span_of(*word)))
            g_string_append_printf(key, "/%s", *word);
    }
    if (key->len == strlen(folder))
        g_string_append_printf(key, "//%s", stem);
    return g_string_free(key, FALSE);
}

/* Returns the members of its run. */
static GArray *place_log(Grouping *grouping, Found *file) {
    Span rank = path_rank_digits(file->origin);
    g_autofree char *family = rank.start
                                  ? g_strdup_printf("%.*s*%s", (int)(rank.start - file->origin),
                                                    file->origin, span_end(rank))
                                  : NULL;
    const GPtrArray *kin = family ? g_hash_table_lookup(grouping->by_rank_family, family) : NULL;
    for (guint i = 0; kin && i < kin->len; i++) {
        if (outlines_cover_same_steps(outline_of(kin->pdata[i]), &file->outline)) {
            join(kin->pdata[i], file, "rank");
            return kin->pdata[i];
        }
    }
    GArray *members = start_plan(grouping->plans, file);
    if (file->outline.kind != FILE_LOG)
        return members;
    g_autofree char *folder = g_path_get_dirname(file->origin);
    g_autofree char *stem = stem_key(grouping->catalog, file);
    if (family)
        index_add(grouping->by_rank_family, family, members);
    index_add(grouping->by_folder, folder, members);
    index_add(grouping->by_stem, stem, members);
    if (file->outline.tracker != TRACKER_NONE)
        g_ptr_array_add(grouping->tracked, members);
    return members;
}

/* The one run in the list whose clock allows it, or, with `must_overlap`, confirms it. */
static GArray *only_fit(const GPtrArray *runs, const Found *telemetry, bool must_overlap) {
    GArray *fitting = NULL;
    for (guint i = 0; runs && i < runs->len; i++) {
        ClockFit fit =
            align_clocks(outline_of(runs->pdata[i])->clock, telemetry->outline.clock).fit;
        if (must_overlap ? fit != FIT_OVERLAPS : fit == FIT_APART)
            continue;
        if (fitting)
            return NULL;
        fitting = runs->pdata[i];
    }
    return fitting;
}

static void place_telemetry(Grouping *grouping, Found *file) {
    g_autofree char *folder = g_path_get_dirname(file->origin);
    g_autofree char *stem = stem_key(grouping->catalog, file);
    const GPtrArray *neighbours = g_hash_table_lookup(grouping->by_folder, folder);
    const GPtrArray *namesakes = g_hash_table_lookup(grouping->by_stem, stem);
    GArray *members = only_fit(namesakes, file, false);
    const char *match = "name";
    if (!members) {
        bool alone = neighbours && neighbours->len == 1;
        members = only_fit(neighbours, file, !alone);
        match = alone ? "folder" : "clock";
    }
    if (!members && (members = only_fit(grouping->tracked, file, true)))
        match = "clock";
    if (members) {
        join(members, file, match);
    } else {
        start_plan(grouping->plans, file);
    }
}

/* A rank's log goes with the first rank's, and a capture by the rules of its own. */
static GHashTable *find_leaders(const GPtrArray *all) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const Found *file = all->pdata[i];
        if (!file->error && (file->outline.tracker != TRACKER_NONE ||
                             (file->outline.kind == FILE_LOG && path_rank(file->origin) <= 0)))
            g_ptr_array_add(files, all->pdata[i]);
    }
    return same_job_leaders(files);
}

typedef enum {
    TURN_LOGS,
    TURN_REPEATS, /* of a job that another file leads */
    TURN_TELEMETRY,
    TURN_COUNT
} Turn;

GArray *group_into_runs(const Catalog *catalog, const GPtrArray *files, bool one_run) {
    g_autoptr(GHashTable) by_rank_family = index_new();
    g_autoptr(GHashTable) by_folder = index_new();
    g_autoptr(GHashTable) by_stem = index_new();
    g_autoptr(GPtrArray) tracked = g_ptr_array_new();
    g_autoptr(GHashTable) leaders = find_leaders(files);
    g_autoptr(GHashTable) recorded = recordings_follow(files, leaders);
    g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL); /* each leader's members */
    Grouping grouping = {catalog,        g_array_new(FALSE, FALSE, sizeof(Plan)),
                         by_rank_family, by_folder,
                         by_stem,        tracked};
    g_array_set_clear_func(grouping.plans, plan_clear);
    for (Turn turn = 0; turn < TURN_COUNT; turn++) {
        for (guint i = 0; i < files->len; i++) {
            Found *file = files->pdata[i];
            const Found *leader = g_hash_table_lookup(leaders, file);
            Turn own = leader && leader != file                          ? TURN_REPEATS
                       : file->outline.kind == FILE_TELEMETRY && !leader ? TURN_TELEMETRY
                                                                         : TURN_LOGS;
            if (file->error || own != turn)
                continue;
            GArray *home = NULL;
            if (turn == TURN_REPEATS)
                join(g_hash_table_lookup(homes, leader), file,
                     g_hash_table_contains(recorded, file) ? "recording" : "job");
            else if (one_run && grouping.plans->len > 0)
                join(home = g_array_index(grouping.plans, Plan, 0).members, file, "option");
            else if (turn == TURN_LOGS)
                home = place_log(&grouping, file);
            else
                place_telemetry(&grouping, file);
            if (leader == file)
                g_hash_table_insert(homes, file, home);
        }
    }
    return grouping.plans;
}
