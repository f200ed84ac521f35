/* An event file's name tells when it was opened, on which host, and by which process. */
#include "analyzer/runs/event_folders.h"

#include "analyzer/runs/names.h"

#define EVENTS "tfevents."
#define SEVERAL "several"

bool name_is_of_events(const char *path) {
    return strstr(name_of(path), EVENTS) && !g_str_has_suffix(path, ".csv");
}

/* "HOST.PID" of events.out.tfevents.SECONDS.HOST.PID.N; older names end at the host. */
static char *writer_in(const char *folder, const char *path) {
    const char *writer = strstr(name_of(path), EVENTS) + strlen(EVENTS);
    writer += strspn(writer, "0123456789");
    const char *serial = strrchr(writer, '.');
    bool is_serial = serial && serial > writer && is_digit(serial[1]);
    return g_strdup_printf("%s/%.*s", folder, (int)(is_serial ? serial - writer : G_MAXINT),
                           writer);
}

/* One process that opened writers in sibling folders in the same second. NULL without a PID. */
static char *sibling_key(const char *origin) {
    g_autofree char *folder = g_path_get_dirname(origin);
    g_autofree char *above = g_path_get_dirname(folder);
    const char *stamp = strstr(name_of(origin), EVENTS);
    return g_regex_match_simple("\\.\\d+\\.\\d+$", stamp + strlen(EVENTS), 0, 0)
               ? g_strdup_printf("%s/*/%.*s", above, (int)(strrchr(stamp, '.') - stamp), stamp)
               : NULL;
}

/* Keras splits training from validation, and add_scalars gives each series a folder. */
char *event_folder_of(GHashTable *writers, const Catalog *catalog, const char *origin) {
    char *folder = g_path_get_dirname(origin);
    g_autofree char *above = g_path_get_dirname(folder);
    g_autofree char *higher = g_path_get_dirname(above);
    g_autofree char *siblings = sibling_key(origin);
    bool is_a_phase = catalog_lists(catalog, LIST_PHASE_FOLDERS, span_of(name_of(folder))) ||
                      (siblings && g_strcmp0(g_hash_table_lookup(writers, siblings), SEVERAL) == 0);
    const char *const candidates[] = {higher, above};
    for (size_t c = 0; c < G_N_ELEMENTS(candidates); c++) {
        g_autofree char *writer = writer_in(candidates[c], origin);
        if (g_hash_table_contains(writers, writer) || (candidates[c] == above && is_a_phase)) {
            g_free(folder);
            return g_strdup(candidates[c]);
        }
    }
    return folder;
}

void event_folders_note(GHashTable *writers, const char *origin) {
    g_autofree char *folder = g_path_get_dirname(origin);
    char *siblings = sibling_key(origin);
    g_hash_table_add(writers, writer_in(folder, origin));
    if (siblings)
        g_hash_table_insert(writers, siblings,
                            g_hash_table_contains(writers, siblings) ? SEVERAL : "one");
}
