/* Text from bytes: drops byte-order marks, and turns UTF-16 and -32 to UTF-8. Eight-bit encodings
 * pass through, because the patterns work on bytes. */
#pragma once

#include "parsers/text/span.h"

typedef struct Decoder Decoder;

enum {
    HEAD_BYTES = 8 << 10 /* enough to judge a file by */
};

/* Judges by the file's first HEAD_BYTES. NULL and the reason if they are no text. */
Decoder *decoder_new(Span head, GError **error);
void decoder_free(Decoder *decoder);

/* The text in the next bytes, the head first. Valid until the next call, and while `bytes` is. */
Span decoder_feed(Decoder *decoder, Span bytes);

/* Where the text begins in the file, if it is the file's own bytes; -1 if it is converted. */
int decoder_text_offset(const Decoder *decoder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)
