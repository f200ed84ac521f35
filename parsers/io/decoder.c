#include "parsers/io/decoder.h"

#include "parsers/base/error.h"
#include "parsers/io/input.h"

#include <errno.h>

enum {
    HEAD_BYTES = 8 << 10, /* enough to judge the encoding, and all that a quick look needs */
    BLOCK_BYTES = 64 << 10,
    MOST_NUL_RUNS = 4, /* a log truncated while open has one run of NULs; binary data has many */
};

struct Decoder {
    Input *input;
    char *block;
    size_t start, end; /* the bytes of `block` not yet handed out */
    GIConv converter;  /* NULL for UTF-8 and eight-bit text */
    size_t unit_bytes; /* of the wide encoding */
    char *converted;
};

typedef struct {
    const char *mark;
    size_t mark_bytes;
    const char *name;
    size_t unit_bytes;
} Encoding;

static Encoding guess_encoding(Span head) {
    static const Encoding marked[] = {
        {"\xEF\xBB\xBF", 3, NULL, 1},       {"\xFF\xFE\0\0", 4, "UTF-32LE", 4},
        {"\0\0\xFE\xFF", 4, "UTF-32BE", 4}, {"\xFF\xFE", 2, "UTF-16LE", 2},
        {"\xFE\xFF", 2, "UTF-16BE", 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marked); i++) {
        if (head.length >= marked[i].mark_bytes &&
            memcmp(head.start, marked[i].mark, marked[i].mark_bytes) == 0)
            return marked[i];
    }
    size_t ascii_then_nul = 0;
    size_t nul_then_ascii = 0;
    for (size_t i = 0; i + 1 < head.length; i += 2) {
        ascii_then_nul += head.start[i + 1] == '\0' && g_ascii_isprint(head.start[i]);
        nul_then_ascii += head.start[i] == '\0' && g_ascii_isprint(head.start[i + 1]);
    }
    if (MAX(ascii_then_nul, nul_then_ascii) > head.length / 4) {
        return (Encoding){"", 0, ascii_then_nul > nul_then_ascii ? "UTF-16LE" : "UTF-16BE", 2};
    }
    return (Encoding){"", 0, NULL, 1};
}

static bool looks_binary(Span head) {
    size_t nuls = 0;
    size_t nul_runs = 0;
    size_t controls = 0;
    for (size_t i = 0; i < head.length; i++) {
        uint8_t c = (uint8_t)head.start[i];
        if (c >= ' ')
            continue;
        nuls += c == 0;
        nul_runs += c == 0 && (i == 0 || head.start[i - 1] != '\0');
        controls += c != 0 && (c < '\a' || c > '\r') && c != 0x1B;
    }
    return nul_runs > MOST_NUL_RUNS || controls > head.length / 20 ||
           (nuls == head.length && head.length < HEAD_BYTES);
}

static const char *reason_to_refuse(Span head, const Encoding *encoding) {
    if (head.length <= encoding->mark_bytes)
        return "empty file";
    if (span_contains(span_head(head, 64), "brain.Event:")) {
        return "a TensorBoard event file. In TensorBoard tick \"Show data download links\", save "
               "the training loss as CSV, and give stallscan that file";
    }
    if (!encoding->name && looks_binary(head)) {
        bool archive = span_contains(span_head(head, 4), "PK\3\4") ||
                       span_contains(span_head(head, 263), "ustar");
        return archive ? "an archive or workbook, not text; unpack it, or save it as CSV"
                       : "binary file";
    }
    return NULL;
}

Decoder *decoder_open(const char *path, GError **error) {
    g_autoptr(Decoder) decoder = g_new0(Decoder, 1);
    decoder->input = input_open(path, error);
    decoder->block = g_malloc(BLOCK_BYTES);
    gssize got =
        decoder->input ? input_read(decoder->input, decoder->block, HEAD_BYTES, error) : -1;
    if (got < 0)
        return NULL;
    Span head = {decoder->block, (size_t)got};
    Encoding encoding = guess_encoding(head);
    const char *reason = reason_to_refuse(head, &encoding);
    if (reason) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, reason);
        return NULL;
    }
    decoder->start = encoding.mark_bytes;
    decoder->end = head.length;
    if (encoding.name) {
        GIConv converter = g_iconv_open("UTF-8", encoding.name);
        if ((intptr_t)converter == -1) {
            g_set_error(error, PARSE_ERROR, PARSE_ERROR_IO, "this system cannot convert %s",
                        encoding.name);
            return NULL;
        }
        decoder->converter = converter;
        decoder->unit_bytes = encoding.unit_bytes;
        decoder->converted = g_malloc(2 * (size_t)BLOCK_BYTES);
    }
    return g_steal_pointer(&decoder);
}

void decoder_close(Decoder *decoder) {
    if (!decoder)
        return;
    if (decoder->converter)
        g_iconv_close(decoder->converter);
    input_close(decoder->input);
    g_free(decoder->block);
    g_free(decoder->converted);
    g_free(decoder);
}

/* Leaves a character that the block cuts in two for the next call. */
static Span convert(Decoder *decoder) {
    char *from = decoder->block + decoder->start;
    char *to = decoder->converted;
    gsize from_left = decoder->end - decoder->start;
    gsize to_left = 2 * (size_t)BLOCK_BYTES;
    while (g_iconv(decoder->converter, &from, &from_left, &to, &to_left) == (gsize)-1 &&
           errno == EILSEQ && from_left >= decoder->unit_bytes) {
        from += decoder->unit_bytes;
        from_left -= decoder->unit_bytes;
    }
    decoder->start = decoder->end - from_left;
    return span_between(decoder->converted, to);
}

bool decoder_next(Decoder *decoder, Span *text, GError **error) {
    for (;;) {
        if (decoder->converter) {
            *text = convert(decoder);
        } else {
            *text = (Span){decoder->block + decoder->start, decoder->end - decoder->start};
            decoder->start = decoder->end;
        }
        if (text->length > 0)
            return true;
        size_t kept = decoder->end - decoder->start;
        memmove(decoder->block, decoder->block + decoder->start, kept);
        gssize got = input_read(decoder->input, decoder->block + kept, BLOCK_BYTES - kept, error);
        decoder->start = 0;
        decoder->end = kept + (size_t)MAX(got, 0);
        if (got <= 0)
            return got == 0;
    }
}
