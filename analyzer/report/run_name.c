/* Shortens every path of a report alike, and lengthens those that then clash. */
#include "analyzer/report/run_name.h"

#include "analyzer/report/excerpt.h"

/* The end of a path says most, unless it is only "train.log": then its folder does. */
static json_t *shorten(const Report *report, const json_t *run, glong room) {
    if (!strstr(tree_text(run, "path"), tree_text(run, "name"))) /* a tracker's name for it */
        return excerpt_of_path(tree_text(run, "name"), false, room);
    bool by_folder =
        catalog_lists(report->request.catalog, LIST_COMMON_NAMES, span_of(tree_text(run, "name")));
    return excerpt_of_path(tree_text(run, "path"), by_folder, room);
}

/* The path's last parts, from the first in which it differs from the other. */
static json_int_t parts_that_differ(const char *path, const char *other) {
    while (*path && *path == *other) {
        path++;
        other++;
    }
    json_int_t parts = 1;
    for (; *path; path++)
        parts += *path == '/';
    return parts;
}

/* For each short name that several runs have, how many parts of a path tell them apart. */
static json_t *find_clashes(const Report *report, glong room) {
    json_auto_t *ids = report_ids_as_json(report->by_path);
    json_auto_t *runs = store_rows(
        report->request.store,
        "SELECT name, path FROM run WHERE id IN (SELECT value FROM json_each(?))", "j", ids);
    json_auto_t *first_paths = json_object();
    json_t *clashes = json_object();
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        json_auto_t *short_name = shorten(report, run, room);
        const char *name = json_string_value(short_name);
        const char *path = tree_text(run, "path");
        const char *first = tree_text(first_paths, name);
        if (!first) {
            json_object_set(first_paths, name, json_object_get(run, "path"));
            continue;
        }
        json_int_t parts = MAX(parts_that_differ(path, first), parts_that_differ(first, path));
        if (parts > json_integer_value(json_object_get(clashes, name)))
            json_object_set_new(clashes, name, json_integer(parts));
    }
    return clashes;
}

json_t *run_name(Report *report, const json_t *run, glong room) {
    g_autofree char *key = g_strdup_printf("%ld", room);
    if (!json_object_get(report->clashes, key))
        json_object_set_new(report->clashes, key, find_clashes(report, room));
    json_auto_t *name = shorten(report, run, room);
    json_int_t parts = json_integer_value(
        json_object_get(json_object_get(report->clashes, key), json_string_value(name)));
    if (parts == 0)
        return json_incref(name);
    const char *path = tree_text(run, "path");
    const char *tail = path + strlen(path);
    while (tail > path && (tail[-1] != '/' || --parts > 0))
        tail--;
    return json_string(tail);
}
