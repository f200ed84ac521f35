/* Takes a path apart, and looks its parts up in the catalog's lists. */
#include "analyzer/runs/names.h"

#include <stdlib.h>

const char *name_of(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

bool name_is_no_log(const Catalog *catalog, const char *path) {
    const char *name = name_of(path);
    const char *dot = strrchr(name, '.');
    return (dot && catalog_lists(catalog, LIST_OTHER_EXTENSIONS, span_of(dot + 1))) ||
           (g_strcmp0(dot, ".log") != 0 &&
            catalog_lists(catalog, LIST_DOCUMENT_STEMS, (Span){name, strcspn(name, ".")}));
}

bool name_has_other_folder(const Catalog *catalog, const char *path) {
    for (const char *at = path; *at; at += strspn(at, "/")) {
        Span part = {at, strcspn(at, "/")};
        if (catalog_lists(catalog, LIST_OTHER_FOLDERS, part))
            return true;
        at = span_end(part);
    }
    return false;
}

static bool has_extension_in(const Catalog *catalog, List list, const char *path) {
    for (const char *dot = strchr(name_of(path), '.'); dot; dot = strchr(dot + 1, '.')) {
        if (catalog_lists(catalog, list, (Span){dot + 1, strcspn(dot + 1, ".")}))
            return true;
    }
    return false;
}

bool name_is_of_archive(const Catalog *catalog, const char *path) {
    return has_extension_in(catalog, LIST_ARCHIVE_EXTENSIONS, path);
}

bool name_is_of_database(const Catalog *catalog, const char *path) {
    return has_extension_in(catalog, LIST_DATABASE_EXTENSIONS, path);
}

bool name_is_of_settings(const char *path) {
    return g_str_equal(name_of(path), "hparams.yaml");
}

char *path_stem(const char *path) {
    static const char *const compressions[] = {".gz", ".zst", ".xz", ".bz2", NULL};
    char *stem = g_path_get_basename(path);
    for (bool again = true; again;) {
        char *dot = strrchr(stem, '.');
        again = dot && g_strv_contains(compressions, dot);
        if (dot && dot != stem && !is_digit(dot[1]))
            *dot = '\0';
        again &= dot != stem;
    }
    return stem;
}

Span path_rank_digits(const char *path) {
    Span found = {NULL, 0};
    for (const char *at = path; *at; at++) {
        if (g_ascii_strncasecmp(at, "rank", 4) != 0 || (at > path && is_letter(at[-1])))
            continue;
        const char *digits = at + 4 + (at[4] && strchr("_-.=", at[4]));
        if (is_digit(*digits))
            found = (Span){digits, strspn(digits, "0123456789")};
    }
    return found;
}

int path_rank(const char *path) {
    Span digits = path_rank_digits(path);
    return digits.start && digits.length < 8 ? (int)strtol(digits.start, NULL, 10) : -1;
}
