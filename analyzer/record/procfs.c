/* One buffer serves every read, as there are hundreds a second. */
#include "analyzer/record/procfs.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    PIECE_BYTES = 4096,
    MOST_BYTES = 1 << 20 /* a process's maps may be longer; their start will do */
};

const char *procfs_read(GString *text, const char *path_format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, path_format);
    g_vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    g_string_truncate(text, 0);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    char piece[PIECE_BYTES];
    /* A short read of one of these files is its end, unless it ends a page of several lines. */
    for (gssize got = PIECE_BYTES;
         descriptor >= 0 && got > PIECE_BYTES / 2 && text->len < MOST_BYTES;) {
        got = read(descriptor, piece, sizeof piece);
        g_string_append_len(text, piece, MAX(got, 0));
    }
    if (descriptor >= 0)
        close(descriptor);
    return text->str;
}

double procfs_value(const char *text, const char *key) {
    const char *at = strstr(text, key);
    double value = NAN;
    if (at)
        procfs_numbers(at + strlen(key), &value, 1);
    return value;
}

void procfs_numbers(const char *text, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, " \t:");
        char *end = NULL;
        double value = (double)g_ascii_strtoull(text, &end, 10);
        numbers[i] = end > text && *text != '-' && *text != '\n' ? value : NAN;
        text += strcspn(text, " \t\n");
    }
}

const char *procfs_next_line(const char *line) {
    const char *end = strchr(line, '\n');
    return end && end[1] ? end + 1 : NULL;
}
