/* The copy's name is its own, so nothing in an archive decides where anything is written. */
#include "analyzer/runs/spool.h"

#include "analyzer/base/temporary.h"
#include "parsers/base/error.h"

#include <errno.h>
#include <stdio.h>

void spool(Found *found, Tap tap, void *state, int64_t *room) {
    const char *path = NULL;
    int descriptor = temporary_open(&path);
    g_free(found->file);
    found->file = g_strdup(path);
    FILE *copy = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    found->spooled = descriptor >= 0;
    found->bytes = 0;
    char block[BLOCK_BYTES];
    gssize got = 0;
    while (copy && found->bytes <= *room && (got = tap(state, block, sizeof block)) > 0 &&
           fwrite(block, 1, (size_t)got, copy) == (size_t)got)
        found->bytes += got;
    *room -= found->bytes;
    bool failed = !copy || got < 0 || ferror(copy);
    if ((copy && fclose(copy) != 0) || failed)
        g_set_error_literal(&found->error, PARSE_ERROR, PARSE_ERROR_IO, g_strerror(errno));
    else if (*room < 0)
        g_set_error_literal(
            &found->error, PARSE_ERROR, PARSE_ERROR_LIMIT,
            "too much to copy from a pipe or an archive; name the files themselves");
}
