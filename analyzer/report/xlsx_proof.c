/* Reads the workbook back. */
#include "analyzer/report/xlsx_proof.h"

#include <archive.h>
#include <glib.h>

static bool part_is_whole(struct archive *zip) {
    static const GMarkupParser no_callbacks;
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&no_callbacks, 0, NULL, NULL);
    char block[64 << 10];
    gssize got = 0;
    while ((got = archive_read_data(zip, block, sizeof block)) > 0) {
        if (!g_markup_parse_context_parse(parser, block, got, NULL))
            return false;
    }
    return got == 0 && g_markup_parse_context_end_parse(parser, NULL);
}

bool workbook_is_whole(const char *path) {
    struct archive *zip = archive_read_new();
    struct archive_entry *entry = NULL;
    archive_read_support_format_zip_seekable(zip);
    int status = archive_read_open_filename(zip, path, 64 << 10);
    while (status == ARCHIVE_OK && (status = archive_read_next_header(zip, &entry)) == ARCHIVE_OK)
        status = part_is_whole(zip) ? ARCHIVE_OK : ARCHIVE_FATAL;
    archive_read_free(zip);
    return status == ARCHIVE_EOF;
}
