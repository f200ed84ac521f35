/* One self-contained page. cmark renders the Markdown in its safe mode; tables, charts and the
 * folded section, which it lacks, go in as custom blocks. */
#include "analyzer/report/axes.h"
#include "analyzer/report/document.h"
#include "analyzer/report/layout.h"
#include "analyzer/report/svg.h"
#include "analyzer/report/writers.h"
#include "analyzer/store/load.h"

#include <cmark.h>

enum {
    MOST_CHARACTERS = 2000000 /* of text; beyond it, a browser takes seconds to show the page */
};

static GPtrArray *series_of(GArray *first) {
    GPtrArray *series = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(series, first);
    return series;
}

static void append_chart(GString *out, Store *store, int64_t id, int64_t number, const char *name,
                         Plot plot, const GArray *bands) {
    GArray *points = load_chart(store, id, number, name);
    g_autoptr(GPtrArray) series = series_of(points);
    if (points->len >= 2)
        svg_append(out, plot, series, bands);
}

static GArray *bands_of(const json_t *run, bool by_share) {
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(Band));
    const json_t *findings = json_object_get(run, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        const json_t *figures = json_object_get(finding, "figures");
        Band band = {tree_number(figures, by_share ? "from_share" : "from_seconds"),
                     tree_number(figures, by_share ? "to_share" : "to_seconds")};
        if (!isnan(band.from) && !g_str_equal(tree_text(finding, "severity"), "info"))
            g_array_append_val(bands, band);
    }
    return bands;
}

static double start_up_seconds(Store *store, int64_t id) {
    json_auto_t *rows = store_rows(store, "SELECT startup_seconds FROM run WHERE id = ?", "i", id);
    return tree_number(json_array_get(rows, 0), "startup_seconds");
}

static void append_timeline(GString *out, Store *store, int64_t id, const json_t *run) {
    static const struct {
        const char *chart, *aligned, *unit, *caption;
        double most;
    } strips[] = {
        {"gpu_util", "gpu_aligned", "count", "GPU use, %", 100},
        {"gpu_clock", "gpu_aligned", "count", "GPU clock, MHz", 0},
        {"gpu_memory", "gpu_aligned", "mib", "GPU memory", 0},
        {"io_wait", "io_aligned", "count", "Waiting for the disk, %", 100},
        {"disk_busy", "io_aligned", "count", "Disk busy, %", 100},
    };
    const json_t *figures = json_object_get(run, "figures");
    g_autoptr(GArray) steps = load_chart(store, id, 0, "steps");
    Axes axes = axes_of_run(run);
    g_autoptr(GArray) bands = bands_of(run, axes.by_share);
    g_autoptr(GArray) numbers = load_chart(store, id, 0, "step_numbers");
    double length = steps->len ? fmax(g_array_index(steps, Point, steps->len - 1).x,
                                      tree_number(run, "wall_seconds"))
                               : 0;
    g_autofree char *caption = g_strdup_printf("%s through the run%s", axes.measure,
                                               bands->len ? "; findings are shaded" : "");
    Plot whole = {.caption = caption,
                  .subject = axes.measure,
                  .x_unit = axes.x_unit,
                  .y_unit = axes.y_unit,
                  .x_most = length,
                  .spans = true,
                  .counter = tree_text(run, "unit")};
    if (numbers->len == steps->len) { /* a run stored by version 0.1.0 has none */
        whole.numbers = numbers;
        whole.x_first = axes.by_share ? 0 : start_up_seconds(store, id);
    }
    append_chart(out, store, id, 0, "steps", whole, bands);
    for (size_t i = 0; i < G_N_ELEMENTS(strips); i++) {
        bool aligned = tree_number(figures, strips[i].aligned) > 0;
        bool timed = json_object_get(
            figures, g_str_has_prefix(strips[i].chart, "gpu") ? "gpu_timed" : "io_timed");
        g_autofree char *text = g_strconcat(strips[i].caption,
                                            aligned      ? ""
                                            : !timed     ? ", by sample"
                                            : length > 0 ? ", on its own clock"
                                                         : "",
                                            NULL);
        Plot plot = {.caption = text,
                     .subject = strips[i].caption,
                     .x_unit = aligned ? axes.x_unit
                               : timed ? "time"
                                       : "count",
                     .y_unit = strips[i].unit,
                     .x_most = aligned ? length : 0,
                     .y_most = strips[i].most,
                     .small = true};
        append_chart(out, store, id, 0, strips[i].chart, plot, aligned ? bands : NULL);
    }
}

/* Charts wait in a list while a fenced block with their number holds their place. */
static char *hold_place(GPtrArray *charts, GString *html) {
    g_ptr_array_add(charts, g_string_free(html, FALSE));
    return g_strdup_printf("```chart\n%u\n```", charts->len - 1);
}

static char *chart(void *charts, Report *report, int64_t id, const json_t *run,
                   const json_t *finding, bool leads) {
    Store *store = report->request.store;
    GString *out = g_string_new(NULL);
    int64_t number = json_integer_value(json_object_get(finding, "pattern_number"));
    if (leads)
        append_timeline(out, store, id, run);
    if (number) {
        Axes axes = axes_of_run(run);
        const char *unit = tree_text(run, "unit");
        g_autofree char *fold =
            g_strdup_printf("%s, by %ss since the last spike", axes.measure, unit);
        g_autofree char *epochs =
            g_strdup_printf("%s within the epoch, one line an epoch", axes.measure);
        append_chart(out, store, id, number, "fold",
                     (Plot){.caption = fold,
                            .x_unit = "count",
                            .y_unit = axes.y_unit,
                            .small = true,
                            .as_columns = true},
                     NULL);
        append_chart(out, store, id, number, "epochs",
                     (Plot){.caption = epochs, .x_unit = "count", .y_unit = axes.y_unit}, NULL);
    }
    return hold_place(charts, out);
}

static char *comparison_chart(void *charts, Report *report) {
    Axes axes;
    if (!axes_of_comparison(report, &axes))
        return NULL;
    g_autoptr(GPtrArray) series =
        series_of(load_chart(report->request.store, report_id(report->by_path, 0), 0, "steps"));
    g_ptr_array_add(series,
                    load_chart(report->request.store, report_id(report->by_path, 1), 0, "steps"));
    GString *out = g_string_new(NULL);
    g_autofree char *caption = g_strconcat(
        axes.measure, " through each run: <b class=\"c0\">before</b> and <b class=\"c1\">after</b>",
        NULL);
    svg_append(
        out,
        (Plot){.caption = caption, .x_unit = axes.x_unit, .y_unit = axes.y_unit, .spans = true},
        series, NULL);
    return hold_place(charts, out);
}

static void append_cell(GString *out, const char *markdown, bool heading, bool right) {
    g_autoptr(GString) text = g_string_new(markdown);
    g_string_replace(text, "\\|", "|", 0);
    g_string_prepend(text, "&#32;"); /* so that "-" or "1." stays text */
    char *html = cmark_markdown_to_html(text->str, text->len, CMARK_OPT_DEFAULT);
    const char *inside = g_str_has_prefix(html, "<p> ") ? html + strlen("<p> ") : html;
    const char *end = g_strrstr(inside, "</p>");
    g_string_append_printf(out, "<t%c%s>%.*s</t%c>", heading ? 'h' : 'd',
                           right ? " class=\"number\"" : "", end ? (int)(end - inside) : 0, inside,
                           heading ? 'h' : 'd');
    free(html);
}

static char *table_html(char **rows, int count) {
    GString *out = g_string_new("<div class=\"table\"><table>\n");
    g_auto(GStrv) rules = layout_split_row(rows[1]);
    for (int r = 0; r < count; r += r == 0 ? 2 : 1) {
        g_auto(GStrv) cells = layout_split_row(rows[r]);
        g_string_append(out, "<tr>");
        for (size_t c = 0; cells[c] && rules[c]; c++)
            append_cell(out, cells[c], r == 0, g_str_has_suffix(rules[c], ":"));
        g_string_append(out, "</tr>\n");
    }
    return g_string_free(g_string_append(out, "</table></div>"), FALSE);
}

/* The HTML for a block that cmark cannot render, or NULL. */
static char *custom_html(cmark_node *node, char **lines, const GPtrArray *charts) {
    int first = cmark_node_get_start_line(node) - 1;
    int count = cmark_node_get_end_line(node) - first;
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_PARAGRAPH && count >= 2 && lines[first][0] == '|' &&
        lines[first + 1][0] == '|')
        return table_html(lines + first, count);
    if (type == CMARK_NODE_CODE_BLOCK && g_str_equal(cmark_node_get_fence_info(node), "chart")) {
        guint64 index = g_ascii_strtoull(cmark_node_get_literal(node), NULL, 10);
        return index < charts->len ? g_strdup(charts->pdata[index]) : NULL;
    }
    bool folds = type == CMARK_NODE_HTML_BLOCK &&
                 g_regex_match_simple("^(<details><summary>[\\w ,]*</summary>|</details>)\\s*\\z",
                                      cmark_node_get_literal(node), 0, 0);
    return folds ? g_strdup(cmark_node_get_literal(node)) : NULL;
}

GString *write_html(Report *report) {
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(g_free);
    Medium medium = {charts, chart, comparison_chart, report->request.full ? 0 : MOST_CHARACTERS,
                     false};
    g_autofree char *markdown = document_write(report, &medium);
    g_auto(GStrv) lines = g_strsplit(markdown, "\n", -1);
    cmark_node *document =
        cmark_parse_document(markdown, strlen(markdown), CMARK_OPT_VALIDATE_UTF8);
    for (cmark_node *node = cmark_node_first_child(document); node; node = cmark_node_next(node)) {
        g_autofree char *html = custom_html(node, lines, charts);
        if (html) {
            cmark_node *custom = cmark_node_new(CMARK_NODE_CUSTOM_BLOCK);
            cmark_node_set_on_enter(custom, html);
            cmark_node_replace(node, custom);
            cmark_node_free(node);
            node = custom;
        }
    }
    char *body = cmark_render_html(document, CMARK_OPT_DEFAULT);
    json_auto_t *scope = json_pack("{s:s}", "body", body);
    free(body);
    cmark_node_free(document);
    g_autofree char *page = templates_render(report->request.templates, "page.html", scope);
    return g_string_append_c(g_string_new(page), '\n');
}
