/* A file's bytes, decompressed if need be. Inputs are read more than once, so none is a pipe. */
#pragma once

#include "parsers/text/span.h"

typedef struct Input Input;

Input *input_open(const char *path, GError **error);
void input_close(Input *input);

/* Fills `buffer`, short only at the end of the file. -1 on failure. */
gssize input_read(Input *input, char *buffer, size_t size, GError **error);

typedef struct {
    char hash[33]; /* hexadecimal XXH3-128 */
    int64_t size;
} Identity;

/* Identifies at most the first `most` decompressed bytes. */
bool input_identify(const char *path, int64_t most, Identity *identity, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_close)
