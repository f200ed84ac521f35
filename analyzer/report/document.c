#include "analyzer/report/document.h"

#include "analyzer/report/comparison.h"
#include "analyzer/report/fields.h"
#include "analyzer/report/layout.h"

enum {
    LIMITED_TABLE_ROWS = 60,
    LIMITED_LIST = 10, /* sources, skipped files and findings of one run */
    LABEL_CHARACTERS = 24,
    HEADING_CHARACTERS = 34,
    QUOTE_COLUMNS = 70,
    QUOTE_ROWS = 3,
    FOOTER_ALLOWANCE = 200,
};

/* The end of a path says most, unless it is only "train.log": then its folder does. */
static json_t *shortened(const json_t *run, glong most) {
    static const char *const common[] = {"train", "log", "output", "nohup", "stdout", "gpu", NULL};
    g_autofree char *path = g_strdup(tree_text(run, "path"));
    char *slash = strrchr(path, '/');
    if (g_utf8_strlen(path, -1) <= most)
        return json_string(path);
    if (slash && g_strv_contains(common, tree_text(run, "name")))
        slash[1] = '\0';
    const char *tail = path;
    for (const char *next = NULL;
         g_utf8_strlen(tail, -1) > most && (next = strchr(tail, '/')) && next[1];)
        tail = next + 1;
    glong excess = g_utf8_strlen(tail, -1) - most;
    return excess > 0 ? json_sprintf("...%s", g_utf8_offset_to_pointer(tail, excess + 3))
                      : json_string(tail);
}

/* Bars and padding shrink to three characters, so that the figures fit. */
static GString *condense(const char *text) {
    GString *out = g_string_new(NULL);
    gunichar last = 0;
    int repeats = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        repeats = c == last && !g_unichar_isalnum(c) ? repeats + 1 : 0;
        last = c;
        if (repeats < (c == ' ' ? 2 : 3))
            g_string_append_unichar(out, c);
    }
    return out;
}

/* Every row opens with a number or with blanks, so no line of a log can close the fence. */
static void add_excerpt(json_t *holder, const Medium *medium) {
    const json_t *lines = json_object_get(holder, "lines");
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        g_autoptr(GString) text = condense(tree_text(json_array_get(lines, i), "text"));
        g_string_append_printf(out, "%s%5.0f  ", i ? "\n" : "",
                               tree_number(json_array_get(lines, i), "line"));
        const char *at = text->str;
        for (int row = 1; medium->wraps && g_utf8_strlen(at, -1) > QUOTE_COLUMNS; row++) {
            const char *end = g_utf8_offset_to_pointer(at, QUOTE_COLUMNS - 3);
            const char *blank = g_strrstr_len(at, end - at, " ");
            end = blank && blank - at > QUOTE_COLUMNS / 2 ? blank + 1 : end;
            g_string_append(g_string_append_len(out, at, end - at - (end[-1] == ' ')),
                            row < QUOTE_ROWS ? "\n         " : "...");
            at = row < QUOTE_ROWS ? end : "";
        }
        g_string_append(out, at);
    }
    json_object_set_new(holder, "excerpt", json_string(out->str));
}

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

static void label_budget(json_t *run) {
    const json_t *findings = json_object_get(run, "findings");
    const json_t *budget = json_object_get(run, "budget");
    for (size_t i = 0; i < json_array_size(budget); i++) {
        json_t *row = json_array_get(budget, i);
        json_object_set_new(row, "matters", json_boolean(tree_number(row, "share") >= 0.0005));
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
    bool complete =
        tree_number(figures, "gpu_aligned") > 0 && tree_number(figures, "io_samples") > 0;
    bool settled = g_strcmp0(tree_text(main, "confidence"), "high") == 0 &&
                   g_strcmp0(tree_text(main, "cause"), "dataloader") != 0;
    return (!complete && !settled) || g_strcmp0(tree_text(main, "rule"), "sudden-shift") == 0;
}

static void add_chart(json_t *holder, char *markdown) {
    json_object_set_new(holder, "chart", json_string(markdown ? markdown : ""));
    g_free(markdown);
}

static json_t *load_run(Report *report, const Medium *medium, int64_t id) {
    json_t *run = report_run(report, id);
    json_object_set_new(run, "label", shortened(run, medium->wraps ? LABEL_CHARACTERS : G_MAXLONG));
    json_object_set_new(run, "heading",
                        shortened(run, medium->wraps ? HEADING_CHARACTERS : G_MAXLONG));
    arrange(run);
    return run;
}

static char *write_run(Report *report, const Medium *medium, int64_t id) {
    json_auto_t *run = load_run(report, medium, id);
    const json_t *findings = json_object_get(run, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        add_excerpt(finding, medium);
        add_chart(finding, g_str_equal(tree_text(finding, "severity"), "info")
                               ? NULL
                               : medium->chart(medium->state, report, id, run, finding, i == 0));
    }
    add_excerpt(run, medium);
    add_chart(run, json_is_null(json_object_get(run, "main"))
                       ? medium->chart(medium->state, report, id, run, NULL, true)
                       : NULL);
    label_budget(run);
    json_object_set_new(run, "needs_capture", json_boolean(needs_capture(run)));
    add_named_list(run, "ruled_out");
    add_named_list(run, "unchecked");
    const char *const lists[] = {"sources", "others", "notes"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        limit_list(run, lists[i], medium->most_characters ? LIMITED_LIST : SIZE_MAX);
    g_autofree char *text = templates_render(report->request.templates, "run", NULL, run);
    return layout_markdown(text);
}

static char *write_part(const Report *report, const char *template, const json_t *scope) {
    g_autofree char *text = templates_render(report->request.templates, template, NULL, scope);
    return layout_markdown(text);
}

static char *write_overview(Report *report, const Medium *medium) {
    json_auto_t *totals = report_totals(report);
    json_t *rows = json_array();
    guint count = report->worst_first->len;
    guint shown = medium->most_characters ? MIN(count, (guint)LIMITED_TABLE_ROWS) : count;
    for (guint i = 0; i < shown; i++)
        json_array_append_new(rows, load_run(report, medium, report_id(report->worst_first, i)));
    json_object_set_new(totals, "runs", rows);
    json_object_set_new(totals, "runs_left_out", json_integer(count - shown));
    return write_part(report, "overview", totals);
}

static char *write_comparison(Report *report, const Medium *medium) {
    json_t *before = load_run(report, medium, report_id(report->by_path, 0));
    json_t *after = load_run(report, medium, report_id(report->by_path, 1));
    json_auto_t *scope = comparison_make(before, after);
    json_t *pace = json_object_get(scope, "pace");
    double ratio = tree_number(pace, "ratio");
    double margin = tree_number(pace, "margin") / ratio;
    double factor = ratio >= 1 ? ratio : 1 / ratio;
    tree_set_number(pace, "factor", factor);
    double per_sample = tree_number(pace, "ratio_per_sample");
    if (per_sample > 0)
        json_object_set_new(pace, "per_sample",
                            json_pack("{s:f, s:s}", "factor", fmax(per_sample, 1 / per_sample),
                                      "verdict", per_sample > 1 ? "slower" : "faster"));
    tree_set_number(pace, "relative_margin", margin);
    tree_set_number(pace, "percent", factor < 1.9 ? factor - 1 : NAN);
    tree_set_flag(pace, "all_outside_timer", tree_number(pace, "outside_timer_share") >= 0.95);
    json_object_set(scope, "unit", json_object_get(after, "unit"));
    json_object_set_new(scope, "old", before);
    json_object_set_new(scope, "new", after);
    add_chart(scope, medium->comparison_chart(medium->state, report));
    return write_part(report, "compare", scope);
}

static char *write_footer(const Report *report, const Medium *medium, guint left_out) {
    json_auto_t *scope =
        json_pack("{s:o, s:I, s:i, s:s, s:b}", "skipped", json_copy(report->skipped), "passed_over",
                  report->request.passed_over, "reports_left_out", (int)left_out, "version",
                  STALLSCAN_VERSION, "redacted", report->request.redacts);
    limit_list(scope, "skipped", medium->most_characters ? LIMITED_LIST : SIZE_MAX);
    return write_part(report, "footer", scope);
}

static void append_part(GString *out, char *part) {
    g_string_append_printf(out, "%s%s", out->len && *part ? "\n" : "", part);
    g_free(part);
}

/* The last resort, for a user's own rule or template that alone is too long. */
static void cut_to(GString *out, glong room) {
    if (g_utf8_strlen(out->str, -1) <= room)
        return;
    const char *end = g_utf8_offset_to_pointer(out->str, MAX(room, 0));
    const char *line_end = g_strrstr_len(out->str, end - out->str, "\n");
    g_string_truncate(out, line_end ? (gsize)(line_end - out->str) + 1 : 0);
    bool fenced = false;
    for (const char *at = out->str; (at = strstr(at, "\n```")); at++)
        fenced = !fenced;
    g_string_append_printf(out, "%s\nCut short to fit a post; `--full` shows the rest.\n",
                           fenced ? "```\n" : "");
}

char *document_write(Report *report, const Medium *medium) {
    GString *out = g_string_new(NULL);
    guint count = report->request.compares ? 0 : report->worst_first->len;
    g_autofree char *longest_footer = write_footer(report, medium, count);
    glong room = medium->most_characters ? medium->most_characters -
                                               g_utf8_strlen(longest_footer, -1) - FOOTER_ALLOWANCE
                                         : G_MAXLONG;
    if (count != 1)
        append_part(out,
                    (report->request.compares ? write_comparison : write_overview)(report, medium));
    glong used = g_utf8_strlen(out->str, -1);
    guint written = 0;
    for (; written < count; written++) {
        g_autofree char *part = write_run(report, medium, report_id(report->worst_first, written));
        used += g_utf8_strlen(part, -1) + 1;
        if (used > room && count > 1)
            break;
        append_part(out, g_steal_pointer(&part));
    }
    cut_to(out, room);
    append_part(out, write_footer(report, medium, count - written));
    return g_string_free(out, FALSE);
}
