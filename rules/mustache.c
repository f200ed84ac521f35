/* Checks and renders a template straight from its text, with no tree in between. */
#include "rules/mustache.h"

#include "rules/units.h"

#include <string.h>

enum {
    MOST_DEPTH = 32,    /* of sections and partials; the built-in templates need under half */
    LONGEST_TAG = 80,   /* a longer name is cut, and so names nothing */
    MOST_TAGS = 2000000 /* stops partials that include themselves */
};

typedef struct {
    char kind; /* one of "#?^/>&!", or 0 for a value */
    char name[LONGEST_TAG];
    const char *argument;    /* in `name`, after ':' or '='; or NULL */
    const char *start, *end; /* a tag that is alone on its line takes the line with it */
} Tag;

typedef struct {
    GString *out;
    GHashTable *partials;
    const json_t *scopes[MOST_DEPTH];
    size_t depth;
    long tags;
} Renderer;

/* False at the end of the text; then `start` is not NULL if a tag was left open. */
static bool next_tag(const char *text, const char *from, Tag *tag) {
    tag->start = strstr(from, "{{");
    const char *close = tag->start ? strstr(tag->start, "}}") : NULL;
    if (!close)
        return false;
    const char *name = tag->start + 2;
    tag->kind = (char)(name < close && strchr("#?^/>&!", *name) ? *name++ : '\0');
    g_strlcpy(tag->name, name, MIN((size_t)(close - name) + 1, sizeof tag->name));
    char *mark = strpbrk(g_strstrip(tag->name), ":=");
    tag->argument = mark ? mark + 1 : NULL;
    if (mark)
        *mark = '\0';
    tag->end = close + 2;
    bool alone = tag->kind && tag->kind != '&' && tag->kind != '>' &&
                 (tag->start == text || tag->start[-1] == '\n') && *tag->end == '\n';
    tag->end += alone;
    return true;
}

static bool opens_section(const Tag *tag) {
    return tag->kind == '#' || tag->kind == '?' || tag->kind == '^';
}

static bool fail(const char *text, const char *at, int first_line, const char *problem,
                 GError **error) {
    for (; text < at; text++)
        first_line += *text == '\n';
    g_set_error(error, MUSTACHE_ERROR, 0, "%d: %s", first_line, problem);
    return false;
}

bool mustache_check(const char *text, int first_line, GError **error) {
    Tag open[MOST_DEPTH / 2];
    size_t depth = 0;
    Tag tag;
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (const char *at = text; next_tag(text, at, &tag); at = tag.end) {
        const char *problem = NULL;
        if (opens_section(&tag) && depth == G_N_ELEMENTS(open)) {
            problem = "sections are nested too deeply";
        } else if (opens_section(&tag)) {
            open[depth++] = tag;
        } else if (tag.kind == '/' &&
                   (depth-- == 0 || (*tag.name && strcmp(tag.name, open[depth].name) != 0))) {
            problem = "this tag closes no open section";
        } else if (!tag.kind && tag.argument && strcmp(tag.argument, "cell") != 0 &&
                   !units_append(scratch, tag.argument, 1)) {
            problem = "unknown unit; there are time, percent, times, count, ordinal, rate, mib, "
                      "number, amount and cell";
        }
        if (problem)
            return fail(text, tag.start, first_line, problem, error);
    }
    if (tag.start)
        return fail(text, tag.start, first_line, "'{{' has no '}}'", error);
    return depth == 0 ||
           fail(text, open[depth - 1].start, first_line, "this section is never closed", error);
}

void mustache_visit(const char *text, TagVisitor visit, void *context) {
    Tag tag;
    for (const char *at = text; next_tag(text, at, &tag); at = tag.end) {
        if (tag.kind != '/' && tag.kind != '!' && strcmp(tag.name, ".") != 0)
            visit(context, tag.name, tag.kind == '>', tag.start);
    }
}

/* jansson has json_object_getn only from 2.14, and Ubuntu 22.04 has 2.13. */
static const json_t *member(const json_t *object, const char *name, size_t length) {
    char key[LONGEST_TAG];
    g_strlcpy(key, name, MIN(length + 1, sizeof key));
    return json_object_get(object, key);
}

static const json_t *look_up(const Renderer *renderer, const char *name) {
    if (strcmp(name, ".") == 0)
        return renderer->scopes[renderer->depth - 1];
    size_t length = strcspn(name, ".");
    const json_t *value = NULL;
    for (size_t i = renderer->depth; !value && i-- > 0;)
        value = member(renderer->scopes[i], name, length);
    for (name += length; *name == '.'; name += length) {
        length = strcspn(++name, ".");
        value = member(value, name, length);
    }
    return value;
}

static bool holds(const json_t *value, const char *equal_to) {
    if (equal_to) {
        return json_is_number(value) ? json_number_value(value) == g_ascii_strtod(equal_to, NULL)
                                     : g_strcmp0(json_string_value(value), equal_to) == 0;
    }
    return json_is_true(value) || json_is_real(value) || json_is_object(value) ||
           json_integer_value(value) != 0 || json_string_length(value) > 0 ||
           json_array_size(value) > 0;
}

static void append_code_span(GString *out, const char *text, bool in_table) {
    size_t longest = 0;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_string_append_printf(out, "%s%s", fence, longest ? " " : "");
    for (const char *at = text; *at; at++) {
        if (in_table && *at == '|')
            g_string_append_c(out, '\\');
        g_string_append_c(out, g_ascii_iscntrl(*at) ? ' ' : *at);
    }
    g_string_append_printf(out, "%s%s", longest ? " " : "", fence);
}

static void append_value(GString *out, const json_t *value, const Tag *tag) {
    if (json_is_integer(value) && !tag->argument) {
        g_string_append_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_number(value)) {
        units_append(out, tag->argument ? tag->argument : "number", json_number_value(value));
    } else if (json_string_length(value) > 0 && tag->kind == '&') {
        g_string_append(out, json_string_value(value));
    } else if (json_string_length(value) > 0) {
        append_code_span(out, json_string_value(value), tag->argument != NULL);
    }
}

static const char *skip_section(const char *text, const char *at) {
    Tag tag;
    for (int depth = 1; depth > 0 && next_tag(text, at, &tag); at = tag.end)
        depth += opens_section(&tag) - (tag.kind == '/');
    return at;
}

static void render_from(Renderer *renderer, const char *text, const char *at);

static void render_within(Renderer *renderer, const json_t *scope, const char *text,
                          const char *at) {
    if (renderer->depth < MOST_DEPTH) {
        renderer->scopes[renderer->depth++] = scope;
        render_from(renderer, text, at);
        renderer->depth--;
    }
}

static void render_section(Renderer *renderer, const Tag *tag, const char *text) {
    const json_t *value = look_up(renderer, tag->name);
    if (holds(value, tag->argument) == (tag->kind == '^'))
        return;
    if (tag->kind != '#' || tag->argument || !json_is_array(value)) {
        bool enters = tag->kind == '#' && json_is_object(value);
        render_within(renderer, enters ? value : renderer->scopes[renderer->depth - 1], text,
                      tag->end);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        render_within(renderer, json_array_get(value, i), text, tag->end);
}

/* A line whose tags all came to nothing goes too, or it would end the paragraph around it. */
static void append_text(Renderer *renderer, const char *text, const char *from, const char *to) {
    GString *out = renderer->out;
    bool line_is_empty = out->len == 0 || out->str[out->len - 1] == '\n';
    from += from < to && from > text && from[-1] == '}' && *from == '\n' && line_is_empty;
    g_string_append_len(out, from, to - from);
}

/* Stops at the tag that closes the current section. */
static void render_from(Renderer *renderer, const char *text, const char *at) {
    Tag tag;
    while (next_tag(text, at, &tag)) {
        append_text(renderer, text, at, tag.start);
        if (tag.kind == '/' || renderer->tags++ > MOST_TAGS)
            return;
        at = tag.end;
        const char *partial = tag.kind == '>' && renderer->partials
                                  ? g_hash_table_lookup(renderer->partials, tag.name)
                                  : NULL;
        if (partial) {
            render_within(renderer, renderer->scopes[renderer->depth - 1], partial, partial);
        } else if (opens_section(&tag)) {
            render_section(renderer, &tag, text);
            at = skip_section(text, at);
        } else if (!tag.kind || tag.kind == '&') {
            append_value(renderer->out, look_up(renderer, tag.name), &tag);
        }
    }
    append_text(renderer, text, at, at + strlen(at));
}

char *mustache_render(const char *text, const json_t *const *scopes, size_t scope_count,
                      GHashTable *partials) {
    Renderer renderer = {.out = g_string_new(NULL), .partials = partials, .depth = scope_count};
    g_assert(scope_count > 0 && scope_count < MOST_DEPTH);
    for (size_t i = 0; i < scope_count; i++)
        renderer.scopes[i] = scopes[i];
    render_from(&renderer, text, text);
    return g_string_free(renderer.out, FALSE);
}

static char *on_one_line(const char *text, size_t length) {
    GString *line = g_string_sized_new(length);
    for (size_t i = 0; i < length; i++) {
        bool blank = g_ascii_isspace(text[i]);
        if (!blank || (line->len > 0 && line->str[line->len - 1] != ' '))
            g_string_append_c(line, blank ? ' ' : text[i]);
    }
    return g_strchomp(g_string_free(line, FALSE));
}

json_t *mustache_items(const char *rendered, char **lead) {
    json_t *items = json_array();
    g_autofree char *text = g_strconcat("\n", rendered, NULL);
    const char *at = strstr(text, "\n- ");
    if (lead)
        *lead = on_one_line(text, at ? (size_t)(at - text) : strlen(text));
    while (at) {
        const char *start = at + 3;
        at = strstr(start, "\n- ");
        g_autofree char *item = on_one_line(start, at ? (size_t)(at - start) : strlen(start));
        if (*item)
            json_array_append_new(items, json_string(item));
    }
    return items;
}
