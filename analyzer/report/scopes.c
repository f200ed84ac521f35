/* Sorts, labels and limits the report tree, so that the templates need no logic of their own. */
#include "analyzer/report/scopes.h"

#include "analyzer/report/across.h"
#include "analyzer/report/comparison.h"
#include "analyzer/report/comparison_words.h"
#include "analyzer/report/excerpt.h"
#include "analyzer/report/run_name.h"
#include "analyzer/report/steady.h"
#include "parsers/model/timeline.h"

enum {
    LIMITED_TABLE_ROWS = 60, /* a sixth of a post, which leaves room for the worst runs */
    LIMITED_LIST = 10,       /* sources, skipped files and findings of one run */
    LABEL_CHARACTERS = 24,   /* so that a row of the overview fits 80 columns */
    PACE_CHARACTERS = 8,     /* in that row; a longer pace takes its room from the label */
    HEADING_CHARACTERS = 34, /* so that a title fits beside it */
};

static const double LEAST_SHOWN_SHARE = 0.0005; /* a smaller part of the budget is rounding */

/* Keeps the first `most` of a list, and counts the rest under "<key>_left_out". */
static void limit_list(json_t *holder, const char *key, size_t most) {
    json_t *list = json_object_get(holder, key);
    g_autofree char *counter = g_strconcat(key, "_left_out", NULL);
    json_object_set_new(holder, counter,
                        json_integer(json_array_size(list) > most
                                         ? (json_int_t)(json_array_size(list) - most)
                                         : 0));
    while (json_array_size(list) > most)
        json_array_remove(list, json_array_size(list) - 1);
}

/* Templates join a list's items with commas, so each must know whether it is the last. */
static void add_named_list(json_t *run, const char *key) {
    const json_t *names = json_object_get(run, key);
    json_t *items = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        json_array_append_new(
            items, json_pack("{s:s, s:b}", "check", name, "last", i + 1 == json_array_size(names)));
    }
    json_object_set_new(run, key, items);
}

static json_t *step_parts_of(const json_t *run) {
    json_t *parts = json_array();
    for (StepPart part = 0; part < STEP_PARTS; part++) {
        g_autofree char *name = g_strconcat(step_part_name(part), "_seconds", NULL);
        json_t *seconds = json_object_get(json_object_get(run, "figures"), name);
        if (seconds)
            json_array_append_new(parts, json_pack("{s:s, s:O, s:b}", "part", step_part_name(part),
                                                   "seconds", seconds, "last", false));
    }
    json_object_set_new(json_array_get(parts, json_array_size(parts) - 1), "last", json_true());
    return parts;
}

static void label_budget(json_t *run) {
    const json_t *findings = json_object_get(run, "findings");
    const json_t *budget = json_object_get(run, "budget");
    for (size_t i = 0; i < json_array_size(budget); i++) {
        json_t *row = json_array_get(budget, i);
        json_object_set_new(row, "matters",
                            json_boolean(tree_number(row, "share") >= LEAST_SHOWN_SHARE));
        for (size_t f = 0; f < json_array_size(findings); f++) {
            const json_t *finding = json_array_get(findings, f);
            if (tree_number(finding, "pattern_number") == tree_number(row, "pattern_number"))
                json_object_set(row, "title", json_object_get(finding, "title"));
        }
    }
}

/* Sorts the findings into the one that leads, other faults, and notes. */
static void arrange(json_t *run) {
    const json_t *findings = json_object_get(run, "findings");
    json_t *others = json_array();
    json_t *notes = json_array();
    json_object_set_new(run, "main", json_null());
    json_object_set_new(run, "ending", json_null());
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (g_str_equal(tree_text(finding, "severity"), "info")) {
            json_array_append(notes, finding);
            if (json_object_get(json_object_get(finding, "figures"), "ends_log") &&
                g_str_equal(tree_text(finding, "cause"), "crash"))
                json_object_set(run, "ending", finding);
        } else if (i == 0) {
            json_object_set(run, "main", finding);
        } else {
            json_array_append(others, finding);
        }
    }
    json_object_set_new(run, "others", others);
    json_object_set_new(run, "notes", notes);
}

/* Once a cause is known for sure, more evidence would change nothing. */
static bool needs_capture(const json_t *run) {
    const json_t *figures = json_object_get(run, "figures");
    const json_t *main = json_object_get(run, "main");
    bool settled = g_strcmp0(tree_text(main, "confidence"), "high") == 0 &&
                   g_strcmp0(tree_text(main, "cause"), "dataloader") != 0;
    bool is_recorded = json_object_get(figures, "cores");
    return is_recorded ? !json_object_get(figures, "stack_samples") &&
                             g_strcmp0(tree_text(main, "confidence"), "high") != 0
                       : !settled;
}

static void add_excerpt(json_t *holder, const Medium *medium) {
    json_object_set_new(holder, "excerpt",
                        excerpt_of_lines(json_object_get(holder, "lines"), medium->wraps));
}

static void add_chart(json_t *holder, char *markdown) {
    json_object_set_new(holder, "chart", json_string(markdown ? markdown : ""));
    g_free(markdown);
}

static void name_run(Report *report, const Medium *medium, json_t *run, const char *key,
                     glong room) {
    json_object_set_new(run, key, run_name(report, run, medium->wraps ? room : G_MAXLONG));
}

static json_t *arranged_run(Report *report, const Medium *medium, int64_t id) {
    json_t *run = report_run(report, id);
    name_run(report, medium, run, "label", LABEL_CHARACTERS);
    name_run(report, medium, run, "heading", HEADING_CHARACTERS);
    const json_t *log = json_array_get(json_object_get(run, "sources"), 0);
    json_object_set(run, "assumption", log ? json_object_get(log, "assumed") : json_null());
    arrange(run);
    return run;
}

json_t *scope_of_run(Report *report, const Medium *medium, int64_t id) {
    json_t *run = arranged_run(report, medium, id);
    const json_t *findings = json_object_get(run, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        add_excerpt(finding, medium);
        json_object_set_new(finding, "advice_under", json_null());
        add_chart(finding, g_str_equal(tree_text(finding, "severity"), "info")
                               ? NULL
                               : medium->chart(medium->state, report, id, run, finding, i == 0));
    }
    add_excerpt(run, medium);
    steady_add(run, report->request.catalog);
    /* Drawn in characters, a steady pace is a solid block. */
    bool is_flat = medium->wraps && json_is_true(json_object_get(run, "is_steady"));
    add_chart(run, json_is_null(json_object_get(run, "main")) && !is_flat
                       ? medium->chart(medium->state, report, id, run, NULL, true)
                       : NULL);
    label_budget(run);
    json_object_set_new(run, "step_parts", step_parts_of(run));
    json_object_set_new(run, "needs_capture", json_boolean(needs_capture(run)));
    add_named_list(run, "ruled_out");
    add_named_list(run, "unchecked");
    const char *const lists[] = {"sources", "others", "notes"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        limit_list(run, lists[i], medium->most_characters ? LIMITED_LIST : SIZE_MAX);
    return run;
}

static void hide_no_loss(json_t *row) {
    if (!(tree_number(row, "lost_seconds") > 0))
        json_object_set_new(row, "lost_seconds", json_null());
    if (!(tree_number(row, "lost_share") > 0))
        json_object_set_new(row, "lost_share", json_null());
}

/* A job goes by its worst run, since its key is no name that the user gave. */
static void add_jobs(Report *report, const Medium *medium, json_t *overview) {
    json_t *jobs = across_jobs(report);
    if (json_array_size(jobs) == 1 &&
        tree_number(json_array_get(jobs, 0), "run_count") == report->by_path->len)
        json_array_clear(jobs); /* the heading says it all */
    json_object_set_new(overview, "jobs", jobs);
    limit_list(overview, "jobs", medium->most_characters ? LIMITED_LIST : SIZE_MAX);
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        json_t *job = json_array_get(jobs, i);
        json_auto_t *worst =
            arranged_run(report, medium, json_integer_value(json_object_get(job, "id")));
        json_object_set(job, "label", json_object_get(worst, "label"));
        json_object_del(job, "id");
        json_object_del(job, "place");
        hide_no_loss(job);
    }
}

json_t *scope_of_overview(Report *report, const Medium *medium) {
    json_t *totals = report_totals(report);
    json_t *rows = json_array();
    guint count = report->worst_first->len;
    guint shown = medium->most_characters ? MIN(count, (guint)LIMITED_TABLE_ROWS) : count;
    glong widest = PACE_CHARACTERS;
    g_autoptr(GArray) order = across_worst_by_job(report, shown);
    for (guint i = 0; i < order->len; i++) {
        json_array_append_new(rows, arranged_run(report, medium, report_id(order, i)));
        hide_no_loss(json_array_get(rows, i));
        g_autofree char *pace =
            templates_render(report->request.templates, "pace", json_array_get(rows, i));
        widest = MAX(widest, g_utf8_strlen(pace, -1));
    }
    for (guint i = 0; i < order->len; i++)
        name_run(report, medium, json_array_get(rows, i), "label",
                 MAX(LABEL_CHARACTERS + PACE_CHARACTERS - widest, LABEL_CHARACTERS / 2));
    json_object_set_new(totals, "runs", rows);
    json_object_set_new(totals, "runs_left_out", json_integer(count - shown));
    add_jobs(report, medium, totals);
    json_object_set_new(totals, "recurrences", across_recurrences(report));
    return totals;
}

json_t *scope_of_comparison(Report *report, const Medium *medium) {
    json_t *before = arranged_run(report, medium, report_id(report->by_path, 0));
    json_t *after = arranged_run(report, medium, report_id(report->by_path, 1));
    json_t *scope = comparison_make(before, after);
    comparison_add_words(scope, before, after);
    json_object_set(scope, "unit", json_object_get(after, "unit"));
    json_object_set_new(scope, "old", before);
    json_object_set_new(scope, "new", after);
    add_chart(scope, medium->comparison_chart(medium->state, report));
    return scope;
}

json_t *scope_of_footer(const Report *report, const Medium *medium, guint left_out) {
    json_t *scope = json_pack("{s:b, s:o, s:I, s:i, s:s, s:b}", "in_brief",
                              report->request.brief && !report->request.compares, "skipped",
                              json_copy(report->skipped), "passed_over",
                              report->request.passed_over, "reports_left_out", (int)left_out,
                              "version", STALLSCAN_VERSION, "redacted", report->request.redacts);
    limit_list(scope, "skipped", medium->most_characters ? LIMITED_LIST : SIZE_MAX);
    return scope;
}
