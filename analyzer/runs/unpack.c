/* Copies the regular members to temporary files. Their names are only ever shown. */
#include "analyzer/runs/unpack.h"

#include "analyzer/runs/names.h"
#include "analyzer/runs/spool.h"
#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/io/decoder.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <sys/stat.h>

enum {
    MOST_MEMBERS = 100000
};

static gssize tap_member(void *archive, char *buffer, size_t size) {
    gssize got = archive_read_data(archive, buffer, size);
    errno = got < 0 ? EBADMSG : errno;
    return got;
}

/* The archive's path, then the member's without any way out of it. Caller frees. */
static char *path_within(const char *path, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry);
    g_autofree char *text = span_to_text(span_of(name ? name : "unnamed"));
    g_autofree char *inner = g_canonicalize_filename(g_strdelimit(text, "\\", '/'), "/");
    return g_build_filename(path, inner, NULL);
}

static void take_members(GPtrArray *files, const char *path, const Catalog *catalog,
                         struct archive *archive, struct archive_entry *entry) {
    struct stat file = {0};
    stat(path, &file);
    int64_t room = CLAMP(file.st_size * LIMIT_EXPANSION_RATIO, (int64_t)LIMIT_FREE_EXPANSION,
                         MOST_SPOOLED_BYTES);
    int status = ARCHIVE_OK;
    for (guint members = 0;
         status >= ARCHIVE_WARN && status != ARCHIVE_EOF && room >= 0 && members < MOST_MEMBERS;
         status = archive_read_next_header(archive, &entry)) {
        g_autofree char *member = path_within(path, entry);
        if (archive_entry_filetype(entry) != AE_IFREG ||
            name_has_other_folder(catalog, member + strlen(path)))
            continue;
        Found *found = found_add(files, member, true);
        found->modified = archive_entry_mtime(entry);
        members++;
        if (!name_is_no_log(catalog, member) || name_is_of_settings(member))
            spool(found, tap_member, archive, &room);
        else
            found_pass_over(found, "no log, by its name");
        found->in_folder = room >= 0; /* so that the limit is reported */
    }
    const char *cause = status == ARCHIVE_OK ? "too many files" : archive_error_string(archive);
    if (status != ARCHIVE_EOF && room >= 0)
        g_set_error(&found_add(files, path, false)->error, PARSE_ERROR, PARSE_ERROR_IO,
                    "the archive was not read to its end (%s)", cause ? cause : "cut short");
}

bool unpack_archive(GPtrArray *files, const char *path, const Catalog *catalog) {
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    struct archive_entry *entry = NULL;
    int status = archive_read_open_filename(archive, path, HEAD_BYTES);
    status = status == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : ARCHIVE_FATAL;
    bool is_archive = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    if (is_archive)
        take_members(files, path, catalog, archive, entry);
    archive_read_free(archive);
    return is_archive;
}
