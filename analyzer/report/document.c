/* Joins the filled templates into one document, with as many runs as its medium has room for. */
#include "analyzer/report/document.h"

#include "analyzer/report/layout.h"
#include "analyzer/report/repeats.h"

enum {
    FOOTER_ALLOWANCE = 200 /* characters, for the note that the report was cut short */
};

/* Takes the scope. */
static char *fill(const Report *report, const char *template, json_t *scope) {
    g_autofree char *text = templates_render(report->request.templates, template, scope);
    json_decref(scope);
    return layout_markdown(text);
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
    g_autofree char *longest_footer =
        fill(report, "footer", scope_of_footer(report, medium, count));
    glong room = medium->most_characters ? medium->most_characters -
                                               g_utf8_strlen(longest_footer, -1) - FOOTER_ALLOWANCE
                                         : G_MAXLONG;
    if (report->request.compares) {
        append_part(out, fill(report, "compare", scope_of_comparison(report, medium)));
    } else if (count != 1) {
        append_part(out, fill(report, "overview", scope_of_overview(report, medium)));
    }
    glong used = g_utf8_strlen(out->str, -1);
    json_auto_t *said = json_object();
    guint written = 0;
    for (; written < count; written++) {
        int64_t id = report_id(report->worst_first, written);
        json_t *run = scope_of_run(report, medium, id);
        if (!report->request.brief)
            repeats_drop(said, run);
        g_autofree char *part = fill(report, report->request.brief ? "run-in-brief" : "run", run);
        used += g_utf8_strlen(part, -1) + 1;
        if (used > room && count > 1)
            break;
        append_part(out, g_steal_pointer(&part));
    }
    cut_to(out, room);
    if (!report->request.bare)
        append_part(out, fill(report, "footer", scope_of_footer(report, medium, count - written)));
    return g_string_free(out, FALSE);
}
