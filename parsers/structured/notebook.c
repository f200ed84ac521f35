/* Reads the outputs saved in a Jupyter notebook as the text that the cells printed. */
#include "parsers/base/error.h"
#include "parsers/io/text.h"
#include "parsers/structured/code_settings.h"
#include "parsers/structured/readers.h"
#include "parsers/structured/whole.h"
#include "parsers/text/json.h"

static bool sniff(Span head) {
    Span text = span_trim(head);
    Span opening = span_head(text, 32);
    return text.length > 0 && text.start[0] == '{' &&
           (span_contains(opening, "\"cells\"") || span_contains(opening, "\"nbformat") ||
            (span_contains(opening, "\"metadata\"") && span_contains(text, "\"kernelspec\"")));
}

/* Notebooks keep text as one string or as a list of pieces. */
static void append_text(GString *out, const json_t *text) {
    size_t i = 0;
    const json_t *piece = NULL;
    if (json_is_string(text))
        g_string_append(out, json_string_value(text));
    json_array_foreach (text, i, piece) {
        if (json_is_string(piece))
            g_string_append(out, json_string_value(piece));
    }
}

/* fastai and Trainer show their progress as HTML tables: one line a row, one tab a cell. */
static void append_html(GString *out, const json_t *html) {
    g_autoptr(GString) source = g_string_new(NULL);
    append_text(source, html);
    for (const char *at = source->str; *at; at++) {
        if (*at != '<') {
            g_string_append_c(out, *at == '\n' ? ' ' : *at);
            continue;
        }
        g_string_append_c(out, g_str_has_prefix(at, "<tr") ? '\n' : '\t');
        at = strchr(at, '>');
        if (!at)
            return;
    }
}

static void append_output(GString *out, const json_t *output) {
    const json_t *data = json_object_get(output, "data");
    if (!data) {
        append_text(out, json_object_get(output, "text"));
        if (json_object_get(output, "evalue")) {
            append_text(out, json_object_get(output, "evalue"));
            g_string_append_c(out, '\n');
        }
        return;
    }
    const json_t *html = json_object_get(data, "text/html");
    g_string_append_c(out, '\n');
    if (html) {
        append_html(out, html);
    } else {
        append_text(out, json_object_get(data, "text/plain"));
    }
    g_string_append_c(out, '\n');
}

static GString *code_of(const json_t *root) {
    GString *code = g_string_new(NULL);
    size_t i = 0;
    const json_t *cell = NULL;
    json_array_foreach (json_object_get(root, "cells"), i, cell) {
        if (json_object_get(cell, "outputs"))
            append_text(code, json_object_get(cell, "source"));
        g_string_append_c(code, '\n');
    }
    return code;
}

static GString *outputs_of(const json_t *root, GArray *cell_ends) {
    GString *out = g_string_new(NULL);
    size_t i = 0;
    size_t j = 0;
    const json_t *cell = NULL;
    const json_t *output = NULL;
    json_array_foreach (json_object_get(root, "cells"), i, cell) {
        json_array_foreach (json_object_get(cell, "outputs"), j, output) {
            append_output(out, output);
        }
        if (out->len > 0 && out->str[out->len - 1] != '\n')
            g_string_append_c(out, '\n');
        g_array_append_val(cell_ends, out->len);
    }
    return out;
}

static bool finish(void *state, GError **error) {
    const Whole *notebook = state;
    json_error_t problem;
    json_auto_t *root = json_from_python(whole_text(notebook), &problem);
    if (!root) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_IO, "damaged notebook at line %d: %s",
                    problem.line, problem.text);
        return false;
    }
    g_autoptr(GString) code = code_of(root);
    code_settings_note(notebook->intake->lexicon, (Span){code->str, code->len},
                       notebook->intake->source->facts);
    g_autoptr(GArray) cell_ends = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_autoptr(GString) outputs = outputs_of(root, cell_ends);
    Intake intake = *notebook->intake;
    intake.cell_ends = cell_ends;
    return text_read(&intake, (Span){outputs->str, outputs->len}, error);
}

const Reader notebook_reader = {.name = "notebook",
                                .title = "The saved outputs of a Jupyter notebook",
                                .needs_text = true,
                                .sniff = sniff,
                                .feed = whole_feed,
                                .start = whole_start,
                                .finish = finish,
                                .free = whole_free};
