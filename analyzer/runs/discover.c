/* Walks folders in a fixed order, and leaves out what its name shows to be no log. */
#include "analyzer/runs/discover.h"

#include "analyzer/base/folder.h"
#include "analyzer/runs/bundle.h"
#include "analyzer/runs/names.h"
#include "analyzer/runs/spool.h"
#include "analyzer/runs/unpack.h"
#include "parsers/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Catalog *catalog;
    GPtrArray *files;
    GHashTable *seen; /* "device:inode", which also breaks loops of symbolic links */
} Walk;

static void fail(Found *found, ParseError code, int number) {
    g_set_error_literal(&found->error, PARSE_ERROR, (int)code, g_strerror(number));
}

static gssize tap_pipe(void *descriptor, char *buffer, size_t size) {
    return read(*(int *)descriptor, buffer, size);
}

static void spool_pipe(Found *found, int descriptor) {
    int64_t room = MOST_SPOOLED_BYTES;
    found->modified = g_get_real_time() / G_USEC_PER_SEC;
    spool(found, tap_pipe, &descriptor, &room);
}

/* A virtual environment may have any name, but not lack its marker. */
static bool is_an_environment(const GPtrArray *names) {
    for (guint i = 0; i < names->len; i++) {
        if (g_str_equal(names->pdata[i], "pyvenv.cfg") ||
            g_str_equal(names->pdata[i], "conda-meta"))
            return true;
    }
    return false;
}

static void visit(Walk *walk, const char *path, bool in_folder);

static void visit_folder(Walk *walk, const char *path, bool in_folder) {
    g_autoptr(GPtrArray) names = folder_list(path, NULL);
    if (!names) {
        int number = access(path, R_OK) != 0 ? errno : EIO; /* GLib does not keep errno */
        fail(found_add(walk->files, path, false), PARSE_ERROR_IO, number);
        return;
    }
    if (in_folder && is_an_environment(names))
        return;
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!name_has_other_folder(walk->catalog, name))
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
        fail(found_add(walk->files, path, in_folder),
             in_folder ? PARSE_ERROR_UNUSABLE : PARSE_ERROR_IO, number);
        return;
    }
    if (!g_hash_table_add(walk->seen,
                          g_strdup_printf("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT,
                                          (guint64)status.st_dev, (guint64)status.st_ino)))
        return;
    if (S_ISDIR(status.st_mode)) {
        visit_folder(walk, path, in_folder);
        return;
    }
    if (!in_folder && S_ISREG(status.st_mode) && name_is_of_archive(walk->catalog, path) &&
        unpack_archive(walk->files, path, walk->catalog))
        return;
    Found *found = found_add(walk->files, path, in_folder);
    found->modified = status.st_mtime;
    found->bytes = status.st_size;
    found->device = (uint64_t)status.st_dev;
    found->inode = (uint64_t)status.st_ino;
    if (S_ISFIFO(status.st_mode) && !in_folder) {
        int pipe = open(path, O_RDONLY | O_CLOEXEC);
        spool_pipe(found, pipe);
        close(pipe);
    } else if (!S_ISREG(status.st_mode)) {
        found_pass_over(found, "not a regular file");
    }
}

static int by_path(gconstpointer left, gconstpointer right) {
    return strcmp((*(Found *const *)left)->path, (*(Found *const *)right)->path);
}

GPtrArray *discover(char **paths, const Catalog *catalog) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {catalog, found_list_new(), seen};
    for (; *paths; paths++) {
        if (g_str_equal(*paths, "-")) {
            struct stat status = {0};
            Found *found = found_add(walk.files, "stdin", false);
            fstat(STDIN_FILENO, &status);
            found->device = (uint64_t)status.st_dev;
            found->inode = (uint64_t)status.st_ino;
            spool_pipe(found, STDIN_FILENO);
        } else {
            visit(&walk, *paths, false);
        }
    }
    g_ptr_array_sort(walk.files, by_path);
    bundle_tracker_runs(walk.files, catalog);
    for (guint i = 0; i < walk.files->len; i++) {
        Found *found = walk.files->pdata[i];
        if (found->in_folder && found_is_one_file(found) &&
            (name_is_no_log(catalog, found->path) || name_is_of_archive(catalog, found->path)))
            found_pass_over(found, "no log, by its name");
    }
    g_ptr_array_sort(walk.files, by_path);
    return walk.files;
}
