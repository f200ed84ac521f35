/* Gathers the whole notebook, since its outputs lie inside one JSON value. */
#include "parsers/structured/notebook.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/io/text.h"
#include "parsers/structured/code_settings.h"

#include <jansson.h>

typedef struct {
    const Intake *intake;
    GString *json;
} Notebook;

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

/* Python writes NaN, Infinity and -Infinity bare, which is no JSON. Each becomes a zero. */
static void zero_bare_constants(GString *json) {
    bool in_string = false;
    for (gsize i = 0; i < json->len; i++) {
        char *at = json->str + i;
        if (in_string) {
            in_string = *at != '"';
            i += *at == '\\';
        } else if (*at == '"') {
            in_string = true;
        } else if (*at == 'N' || *at == 'I') {
            const char *word = *at == 'N' ? "NaN" : "Infinity";
            if (strncmp(at, word, strlen(word)) == 0) {
                memset(at, ' ', strlen(word));
                *at = '0';
            }
        }
    }
}

static json_t *parse(GString *notebook, GError **error) {
    zero_bare_constants(notebook);
    json_error_t problem;
    json_t *root = json_loadb(notebook->str, notebook->len,
                              JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &problem);
    if (!root)
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_IO, "damaged notebook at line %d: %s",
                    problem.line, problem.text);
    return root;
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

static GString *outputs_of(const json_t *root) {
    GString *out = g_string_new(NULL);
    size_t i = 0;
    size_t j = 0;
    const json_t *cell = NULL;
    const json_t *output = NULL;
    json_array_foreach (json_object_get(root, "cells"), i, cell) {
        json_array_foreach (json_object_get(cell, "outputs"), j, output) {
            append_output(out, output);
        }
    }
    return out;
}

static void *start(const Intake *intake) {
    return g_memdup2(&(Notebook){intake, g_string_new(NULL)}, sizeof(Notebook));
}

static bool feed(void *state, Span bytes, GError **error) {
    GString *json =
        g_string_append_len(((Notebook *)state)->json, bytes.start, (gssize)bytes.length);
    if (json->len > LIMIT_NOTEBOOK_BYTES)
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "a notebook of more than %d MiB",
                    LIMIT_NOTEBOOK_BYTES >> 20);
    return json->len <= LIMIT_NOTEBOOK_BYTES;
}

static bool finish(void *state, GError **error) {
    const Notebook *notebook = state;
    json_auto_t *root = parse(notebook->json, error);
    if (!root)
        return false;
    g_autoptr(GString) code = code_of(root);
    code_settings_note(notebook->intake->lexicon, (Span){code->str, code->len},
                       notebook->intake->source->facts);
    g_autoptr(GString) outputs = outputs_of(root);
    return text_read(notebook->intake, (Span){outputs->str, outputs->len}, error);
}

static void notebook_free(void *state) {
    g_string_free(((Notebook *)state)->json, TRUE);
    g_free(state);
}

const Reader notebook_reader = {.name = "notebook",
                                .title = "The saved outputs of a Jupyter notebook",
                                .needs_text = true,
                                .sniff = sniff,
                                .feed = feed,
                                .start = start,
                                .finish = finish,
                                .free = notebook_free};
