/* A file's bytes, decompressed if need be. */
#pragma once

#include "parsers/text/span.h"

typedef struct Input Input;

enum {
    BLOCK_BYTES = 64 << 10
};

typedef enum {
    INPUT_PLAIN,
    INPUT_HASHED
} InputUse;

typedef struct {
    char hash[33]; /* hexadecimal XXH3-128; empty if the file was not read to its end */
    int64_t size;
    int64_t opening; /* a hash of its first bytes, which stays as it grows */
} Identity;

Input *input_open(const char *path, InputUse use, GError **error);
void input_close(Input *input);

/* Fills `buffer`, short only at the end of the file. -1 on failure. */
gssize input_read(Input *input, char *buffer, size_t size, GError **error);

/* Whether its head is all zeros, and it does not end in a line of text either. A log that was
 * emptied while its job ran opens with zeros too. */
bool input_is_hollow(const Input *input, Span head);

/* A compressed file cannot. */
bool input_can_seek(const Input *input);
bool input_seek(Input *input, int64_t offset);

/* Of the bytes read so far from a hashed input. */
Identity input_identity(const Input *input);

/* Identifies at most the first `most` decompressed bytes. */
bool input_identify(const char *path, int64_t most, Identity *identity, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_close)
