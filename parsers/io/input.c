/* Reads through libarchive where a file is compressed, and hashes what passes. */
#include "parsers/io/input.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    OPENING_BYTES = 2048 /* past a short banner, yet within a log of a few dozen lines */
};

struct Input {
    int descriptor;
    struct archive *archive; /* NULL for a plain file */
    int64_t produced;
    int64_t opening;
    XXH3_state_t *hash; /* NULL unless it was asked for */
};

static bool is_compressed(int descriptor) {
    static const char *const signatures[] = {"\x1F\x8B", "\x28\xB5\x2F\xFD", "\3757zXZ", "BZh"};
    char head[8] = {0};
    if (pread(descriptor, head, sizeof head - 1, 0) < 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (g_str_has_prefix(head, signatures[i]))
            return true;
    }
    return false;
}

static void report_damage(Input *input, GError **error) {
    const char *cause = archive_error_string(input->archive);
    g_set_error(error, PARSE_ERROR, PARSE_ERROR_IO, "damaged compressed file (%s)",
                cause ? cause : "cut short");
}

static bool start_decompressing(Input *input, GError **error) {
    struct archive_entry *entry = NULL;
    input->archive = archive_read_new();
    archive_read_support_filter_gzip(input->archive);
    archive_read_support_filter_zstd(input->archive);
    archive_read_support_filter_xz(input->archive);
    archive_read_support_filter_bzip2(input->archive);
    archive_read_support_format_raw(input->archive);
    archive_read_support_format_empty(input->archive);
    if (archive_read_open_fd(input->archive, input->descriptor, BLOCK_BYTES) != ARCHIVE_OK ||
        archive_read_next_header(input->archive, &entry) != ARCHIVE_OK) {
        report_damage(input, error);
        return false;
    }
    return true;
}

Input *input_open(const char *path, InputUse use, GError **error) {
    g_autoptr(Input) input = g_new0(Input, 1);
    input->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (input->descriptor < 0) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_IO, g_strerror(errno));
        return NULL;
    }
    if (is_compressed(input->descriptor) && !start_decompressing(input, error))
        return NULL;
    if (use == INPUT_HASHED) {
        input->hash = XXH3_createState();
        XXH3_128bits_reset(input->hash);
    }
    return g_steal_pointer(&input);
}

void input_close(Input *input) {
    if (!input)
        return;
    if (input->archive)
        archive_read_free(input->archive);
    if (input->descriptor >= 0)
        close(input->descriptor);
    XXH3_freeState(input->hash);
    g_free(input);
}

static gssize decompress_some(Input *input, char *buffer, size_t size, GError **error) {
    gssize got = archive_read_data(input->archive, buffer, size);
    if (got < 0) {
        report_damage(input, error);
        return -1;
    }
    if (input->produced > LIMIT_FREE_EXPANSION &&
        input->produced / LIMIT_EXPANSION_RATIO > archive_filter_bytes(input->archive, -1)) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT,
                    "expands more than %d-fold; if it really is a log, decompress it first",
                    LIMIT_EXPANSION_RATIO);
        return -1;
    }
    return got;
}

static gssize read_some(Input *input, char *buffer, size_t size, GError **error) {
    gssize got = read(input->descriptor, buffer, size);
    if (got < 0)
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_IO, g_strerror(errno));
    return got;
}

gssize input_read(Input *input, char *buffer, size_t size, GError **error) {
    size_t filled = 0;
    while (filled < size) {
        gssize got = (input->archive ? decompress_some : read_some)(input, buffer + filled,
                                                                    size - filled, error);
        if (got < 0)
            return -1;
        if (got == 0)
            break;
        filled += (size_t)got;
        input->produced += got;
    }
    if (input->hash && filled > 0 && input->produced == (int64_t)filled)
        input->opening = (int64_t)XXH3_64bits(buffer, MIN(filled, (size_t)OPENING_BYTES));
    if (input->hash)
        XXH3_128bits_update(input->hash, buffer, filled);
    return (gssize)filled;
}

bool input_is_hollow(const Input *input, Span head) {
    if (head.length == 0 || head.start[0] ||
        memcmp(head.start, head.start + 1, head.length - 1) != 0)
        return false;
    char tail[64];
    struct stat status;
    return !input->archive &&
           (fstat(input->descriptor, &status) != 0 ||
            pread(input->descriptor, tail, sizeof tail, status.st_size - (off_t)sizeof tail) !=
                sizeof tail ||
            memchr(tail, '\0', sizeof tail) ||
            !(tail[sizeof tail - 1] == '\n' || g_ascii_isprint(tail[sizeof tail - 1])));
}

bool input_can_seek(const Input *input) {
    return !input->archive;
}

bool input_seek(Input *input, int64_t offset) {
    return input_can_seek(input) && lseek(input->descriptor, offset, SEEK_SET) == offset;
}

Identity input_identity(const Input *input) {
    Identity identity = {.size = input->produced, .opening = input->opening};
    XXH128_hash_t hash = XXH3_128bits_digest(input->hash);
    g_snprintf(identity.hash, sizeof identity.hash, "%016" PRIx64 "%016" PRIx64, hash.high64,
               hash.low64);
    return identity;
}

bool input_identify(const char *path, int64_t most, Identity *identity, GError **error) {
    g_autoptr(Input) input = input_open(path, INPUT_HASHED, error);
    char block[BLOCK_BYTES];
    gssize got = input ? 1 : -1;
    while (got > 0)
        got = input_read(input, block, (size_t)MIN(most - input->produced, BLOCK_BYTES), error);
    if (got == 0)
        *identity = input_identity(input);
    return got == 0;
}
