/* Chooses each output's format, renders it, and writes it in one piece. */
#include "analyzer/report/output.h"

#include "analyzer/report/layout.h"
#include "analyzer/report/writers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static OutputFormat format_named(const char *name) {
    static const struct {
        const char *name;
        OutputFormat format;
    } names[] = {{"md", OUTPUT_MARKDOWN},  {"markdown", OUTPUT_MARKDOWN},
                 {"txt", OUTPUT_MARKDOWN}, {"html", OUTPUT_HTML},
                 {"htm", OUTPUT_HTML},     {"xlsx", OUTPUT_XLSX},
                 {"json", OUTPUT_JSON},    {"csv", OUTPUT_CSV}};
    for (size_t i = 0; name && i < G_N_ELEMENTS(names); i++) {
        if (g_ascii_strcasecmp(name, names[i].name) == 0)
            return names[i].format;
    }
    return OUTPUT_FORMATS;
}

bool paths_name_one_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    g_autofree char *full_a = g_canonicalize_filename(a, NULL);
    g_autofree char *full_b = g_canonicalize_filename(b, NULL);
    return g_str_equal(full_a, full_b) ||
           (stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
            first.st_ino == second.st_ino);
}

static bool plan_one(Output *output, const char *format, const char *store_path, GError **error) {
    g_autofree char *name = g_path_get_basename(output->path ? output->path : "");
    const char *dot = output->path ? strrchr(name, '.') : NULL;
    output->format = format_named(dot ? dot + 1 : NULL);
    if (output->format == OUTPUT_FORMATS)
        output->format = format_named(format ? format : dot ? NULL : "md");
    if (output->path && store_path && paths_name_one_file(output->path, store_path))
        return app_fail(error, "%s: is also the store", output->path);
    if (output->format == OUTPUT_FORMATS)
        return app_fail(error,
                        "%s: end the name with .md, .html, .xlsx, .json or .csv, or give --format",
                        output->path);
    return output->path || output->format != OUTPUT_XLSX || !isatty(STDOUT_FILENO) ||
           app_fail(error, "a workbook is not for a terminal; use -o report.xlsx");
}

GArray *outputs_plan(char **paths, const char *format, const char *store_path, GError **error) {
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(Output));
    for (guint i = 0; paths ? paths[i] != NULL : i == 0; i++) {
        Output output = {.path = paths && !g_str_equal(paths[i], "-") ? paths[i] : NULL};
        if (!plan_one(&output, format, store_path, error))
            return NULL;
        g_array_append_val(outputs, output);
    }
    return g_steal_pointer(&outputs);
}

bool outputs_need_details(const GArray *outputs) {
    for (guint i = 0; i < outputs->len; i++) {
        if (g_array_index(outputs, Output, i).format == OUTPUT_XLSX ||
            g_array_index(outputs, Output, i).format == OUTPUT_CSV)
            return true;
    }
    return false;
}

/* A device or a pipe cannot be replaced, only written to. */
static bool write_through(const char *path, const GString *bytes, GError **error) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes->str, 1, bytes->len, file) == bytes->len;
    return (file && fclose(file) == 0 && written) ||
           app_fail(error, "%s: %s", path, g_strerror(errno));
}

static bool write_bytes(const char *path, const GString *bytes, GError **error) {
    if (!path) {
        fwrite(bytes->str, 1, bytes->len, stdout); /* main checks the stream as it flushes */
        return true;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && (!S_ISREG(status.st_mode) || g_str_has_prefix(path, "/dev/std") ||
                   g_str_has_prefix(path, "/dev/fd/")))
        return write_through(path, bytes, error);
    char *target = realpath(path, NULL); /* a symbolic link stays one */
    g_autoptr(GError) failure = NULL;
    g_file_set_contents_full(target ? target : path, bytes->str, (gssize)bytes->len,
                             G_FILE_SET_CONTENTS_CONSISTENT,
                             exists ? (int)(status.st_mode & 0777) : 0666, &failure);
    free(target);
    const char *cause = failure ? g_strrstr(failure->message, ": ") : NULL;
    return !failure || app_fail(error, "%s: %s", path, cause ? cause + 2 : failure->message);
}

bool output_write_text(const char *path, const char *text, GError **error) {
    g_autoptr(GString) bytes = g_string_new(text);
    return write_bytes(path, bytes, error);
}

static bool wants_colour(void) {
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static GString *render(const Output *output, Report *report, GError **error) {
    switch (output->format) {
    case OUTPUT_HTML:
        return write_html(report);
    case OUTPUT_XLSX:
        return write_xlsx(report, error);
    case OUTPUT_JSON:
        return write_json(report);
    case OUTPUT_CSV:
        return write_csv(report);
    default:
        break;
    }
    GString *markdown = write_markdown(report);
    g_autofree char *coloured =
        !output->path && wants_colour() ? layout_in_colour(markdown->str) : NULL;
    return coloured ? g_string_assign(markdown, coloured) : markdown;
}

bool outputs_write(const GArray *outputs, Report *report, GError **error) {
    for (guint i = 0; i < outputs->len; i++) {
        const Output *output = &g_array_index(outputs, Output, i);
        g_autoptr(GString) bytes = render(output, report, error);
        if (!bytes)
            g_prefix_error(error, "%s: ", output->path ? output->path : "standard output");
        if (!bytes || !store_ok(report->request.store, error) ||
            !write_bytes(output->path, bytes, error))
            return false;
    }
    return true;
}
