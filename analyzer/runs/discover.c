/* Walks folders in a fixed order, and copies pipes to temporary files so that they can be quoted.
 */
#include "analyzer/runs/discover.h"

#include "analyzer/base/folder.h"
#include "parsers/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe that never ends must not fill the disk. */
static const int64_t MOST_SPOOLED_BYTES = INT64_C(8) << 30;

typedef struct {
    const Catalog *catalog;
    GPtrArray *files;
    GHashTable *seen; /* "device:inode", which also breaks loops of symbolic links */
} Walk;

static void found_free(gpointer data) {
    Found *found = data;
    if (found->spooled)
        unlink(found->file);
    g_free(found->path);
    g_free(found->origin);
    g_free(found->file);
    source_free(found->source);
    g_clear_error(&found->error);
    g_free(found);
}

static Found *add(Walk *walk, const char *path, bool in_folder) {
    Found *found = g_new(Found, 1);
    *found = (Found){.path = g_strdup(path),
                     .origin = g_canonicalize_filename(path, NULL),
                     .file = g_strdup(path),
                     .in_folder = in_folder};
    g_ptr_array_add(walk->files, found);
    return found;
}

static void fail(Found *found, ParseError code, int number) {
    g_set_error_literal(&found->error, PARSE_ERROR, (int)code, g_strerror(number));
}

static void spool(Found *found, FILE *pipe) {
    g_free(found->file);
    found->file = g_build_filename(g_get_tmp_dir(), "stallscan-XXXXXX", NULL);
    found->modified = g_get_real_time() / G_USEC_PER_SEC;
    int descriptor = pipe ? g_mkstemp(found->file) : -1;
    FILE *copy = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    found->spooled = descriptor >= 0;
    char block[1 << 16];
    int64_t total = 0;
    for (size_t got = 0; copy && total <= MOST_SPOOLED_BYTES &&
                         (got = fread(block, 1, sizeof block, pipe)) > 0 &&
                         fwrite(block, 1, got, copy) == got;)
        total += (int64_t)got;
    found->bytes = total;
    bool failed = !copy || ferror(pipe) || ferror(copy);
    if ((copy && fclose(copy) != 0) || failed) {
        fail(found, PARSE_ERROR_IO, errno);
    } else if (total > MOST_SPOOLED_BYTES) {
        g_set_error_literal(&found->error, PARSE_ERROR, PARSE_ERROR_LIMIT,
                            "more than 8 GiB from a pipe; name the file instead");
    }
}

/* Source code and documents often quote a log, or hold the code that prints one. */
static bool is_named_as_no_log(const Catalog *catalog, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    const char *dot = strrchr(name, '.');
    return (dot && catalog_lists(catalog, LIST_OTHER_EXTENSIONS, span_of(dot + 1))) ||
           (g_strcmp0(dot, ".log") != 0 &&
            catalog_lists(catalog, LIST_DOCUMENT_STEMS, (Span){name, strcspn(name, ".")}));
}

static void visit(Walk *walk, const char *path, bool in_folder);

static void visit_folder(Walk *walk, const char *path) {
    g_autoptr(GPtrArray) names = folder_list(path, NULL);
    if (!names) {
        int number = errno;
        fail(add(walk, path, false), PARSE_ERROR_IO, number);
        return;
    }
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!g_str_equal(name, ".git") && !g_str_equal(name, ".ipynb_checkpoints"))
            g_ptr_array_add(entries, g_str_equal(path, ".") ? g_strdup(name)
                                                            : g_build_filename(path, name, NULL));
    }
    for (int links = 0; links <= 1;
         links++) { /* so that a run goes by its own name, not by "latest" */
        for (guint i = 0; i < entries->len; i++) {
            if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_SYMLINK) == links)
                visit(walk, entries->pdata[i], true);
        }
    }
}

static void visit(Walk *walk, const char *path, bool in_folder) {
    struct stat status;
    if (stat(path, &status) != 0) {
        int number = errno;
        fail(add(walk, path, in_folder), in_folder ? PARSE_ERROR_UNUSABLE : PARSE_ERROR_IO, number);
        return;
    }
    if (!g_hash_table_add(walk->seen,
                          g_strdup_printf("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT,
                                          (guint64)status.st_dev, (guint64)status.st_ino)))
        return;
    if (S_ISDIR(status.st_mode)) {
        visit_folder(walk, path);
        return;
    }
    Found *found = add(walk, path, in_folder);
    found->modified = status.st_mtime;
    found->bytes = status.st_size;
    found->device = (uint64_t)status.st_dev;
    found->inode = (uint64_t)status.st_ino;
    if (S_ISFIFO(status.st_mode) && !in_folder) {
        FILE *pipe = fopen(path, "rb");
        spool(found, pipe);
        if (pipe)
            fclose(pipe);
    } else if (!S_ISREG(status.st_mode)) {
        g_set_error_literal(&found->error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, "not a regular file");
    } else if (in_folder && is_named_as_no_log(walk->catalog, path)) {
        g_set_error_literal(&found->error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
                            "no log, by its name");
    }
}

static int by_path(gconstpointer left, gconstpointer right) {
    return strcmp((*(Found *const *)left)->path, (*(Found *const *)right)->path);
}

GPtrArray *discover(char **paths, const Catalog *catalog) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {catalog, g_ptr_array_new_with_free_func(found_free), seen};
    for (; *paths; paths++) {
        if (g_str_equal(*paths, "-")) {
            struct stat status = {0};
            Found *found = add(&walk, "stdin", false);
            fstat(STDIN_FILENO, &status);
            found->device = (uint64_t)status.st_dev;
            found->inode = (uint64_t)status.st_ino;
            spool(found, stdin);
        } else {
            visit(&walk, *paths, false);
        }
    }
    g_ptr_array_sort(walk.files, by_path);
    return walk.files;
}
