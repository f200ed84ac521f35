/* Text from bytes: refuses binary files, drops byte-order marks, turns UTF-16 and -32 to UTF-8.
 * Eight-bit encodings pass through, because the patterns work on bytes. */
#pragma once

#include "parsers/text/span.h"

typedef struct Decoder Decoder;

Decoder *decoder_open(const char *path, GError **error);
void decoder_close(Decoder *decoder);

/* The next piece of text, valid until the next call; empty at the end. False on failure. */
bool decoder_next(Decoder *decoder, Span *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_close)
