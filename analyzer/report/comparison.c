/* Compares the pace, budget, findings and settings of two runs. */
#include "analyzer/report/comparison.h"

#include "analyzer/report/fields.h"
#include "analyzer/report/pace_change.h"
#include "analyzer/report/step_change.h"

#include <glib.h>

static const double ERRORS_IN_MARGIN = 2.2; /* 95% for twelve parts */

static bool differ_in(const json_t *a, const json_t *b, const char *key) {
    return !json_equal(json_object_get(a, key), json_object_get(b, key));
}

static const json_t *first_with(const json_t *rows, const char *key, const json_t *like) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (json_equal(json_object_get(json_array_get(rows, i), key), json_object_get(like, key)))
            return json_array_get(rows, i);
    }
    return NULL;
}

/* The sum over a run's budget rows of that name: two periods are two rows. */
static void part_of(const json_t *run, const char *name, double *seconds, double *error) {
    const json_t *budget = json_object_get(run, "budget");
    *seconds = *error = 0;
    for (size_t i = 0; i < json_array_size(budget); i++) {
        const json_t *row = json_array_get(budget, i);
        if (g_str_equal(tree_text(row, "part"), name)) {
            *seconds += tree_number(row, "seconds_per_step");
            *error = hypot(*error, tree_number(row, "error_per_step"));
        }
    }
}

static json_t *compare_parts(const json_t *const runs[2]) {
    json_t *parts = json_array();
    for (int side = 0; side < 2; side++) {
        const json_t *budget = json_object_get(runs[side], "budget");
        for (size_t i = 0; i < json_array_size(budget); i++) {
            if (first_with(parts, "part", json_array_get(budget, i)))
                continue;
            const char *name = tree_text(json_array_get(budget, i), "part");
            double seconds[2];
            double errors[2];
            part_of(runs[0], name, &seconds[0], &errors[0]);
            part_of(runs[1], name, &seconds[1], &errors[1]);
            json_array_append_new(
                parts, json_pack("{s:s, s:o, s:o, s:o, s:o}", "part", name, "before",
                                 real_or_null(seconds[0]), "after", real_or_null(seconds[1]),
                                 "change", real_or_null(seconds[1] - seconds[0]), "margin",
                                 real_or_null(ERRORS_IN_MARGIN * hypot(errors[0], errors[1]))));
        }
    }
    return parts;
}

static json_t *serious_findings(const json_t *run) {
    json_t *serious = json_array();
    const json_t *findings = json_object_get(run, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (!g_str_equal(tree_text(json_array_get(findings, i), "severity"), "info"))
            json_array_append(serious, json_array_get(findings, i));
    }
    return serious;
}

static json_t *in_brief(const json_t *finding) {
    if (!finding)
        return json_null();
    json_t *brief = json_object();
    const char *const keys[] = {"rule", "cause", "title", "severity", "share", "period_steps"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(brief, keys[i], json_object_get(finding, keys[i]));
    json_object_set_new(brief, "period_is_workers",
                        json_boolean(tree_number(finding, "period_steps") ==
                                     tree_number(json_object_get(finding, "figures"), "workers")));
    return brief;
}

static json_t *compare_findings(const json_t *const runs[2]) {
    json_auto_t *old = serious_findings(runs[0]);
    json_auto_t *all = serious_findings(runs[1]);
    json_auto_t *new = json_copy(all);
    json_t *changes = json_array();
    json_array_extend(all, old);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *finding = json_array_get(all, i);
        const json_t *before = first_with(old, "pattern", finding);
        const json_t *after = first_with(new, "pattern", finding);
        if (first_with(changes, "pattern", finding))
            continue;
        json_array_append_new(
            changes,
            json_pack("{s:s, s:s, s:b, s:b, s:o, s:o}", "pattern", tree_text(finding, "pattern"),
                      "change",
                      !before  ? "came"
                      : !after ? "went"
                               : "stayed",
                      "period_changed", before && after && differ_in(before, after, "period_steps"),
                      "cause_changed", before && after && differ_in(before, after, "cause"),
                      "before", in_brief(before), "after", in_brief(after)));
    }
    return changes;
}

static json_t *compare_settings(const json_t *const runs[2]) {
    json_t *before = json_object_get(runs[0], "settings");
    json_t *after = json_object_get(runs[1], "settings");
    json_t *differences = json_array();
    json_auto_t *all = json_copy(before);
    json_object_update(all, after);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (all, name, value) {
        if (differ_in(before, after, name)) {
            json_array_append_new(differences, json_pack("{s:s, s:O?, s:O?}", "name", name,
                                                         "before", json_object_get(before, name),
                                                         "after", json_object_get(after, name)));
        }
    }
    return differences;
}

json_t *comparison_make(const json_t *before, const json_t *after) {
    const json_t *const runs[2] = {before, after};
    json_t *pace = pace_change(before, after);
    bool comparable =
        json_is_number(json_object_get(pace, "ratio")) &&
        !isnan(tree_number(before, "wall_seconds") + tree_number(after, "wall_seconds"));
    json_t *comparison = json_pack("{s:o, s:o, s:o, s:o}", "pace", pace, "parts",
                                   comparable ? compare_parts(runs) : json_array(), "findings",
                                   compare_findings(runs), "settings", compare_settings(runs));
    step_change_add(comparison, before, after);
    return comparison;
}
