/* Tells the encoding from a file's first bytes, and converts with iconv. */
#include "parsers/io/decoder.h"

#include "parsers/base/error.h"

#include <errno.h>

enum {
    MOST_NUL_RUNS = 4, /* within lines: jobs that write to one file leave holes between theirs */
};

typedef struct {
    const char *mark;
    size_t mark_bytes;
    const char *name;
    size_t unit_bytes;
} Encoding;

struct Decoder {
    Encoding encoding;
    size_t mark_left; /* bytes of the byte-order mark still to be dropped */
    GIConv converter; /* NULL for UTF-8 and eight-bit text */
    GString *pending; /* a character that the last bytes cut in two */
    GString *converted;
};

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
        char next = (char)(i + 1 < head.length ? head.start[i + 1] : 0);
        nul_runs += c == 0 && next != '\0' && next != '\n' && next != '\r';
        controls += c != 0 && (c < '\a' || c > '\r') && c != 0x1B;
    }
    return nul_runs > MOST_NUL_RUNS || controls > head.length / 20 ||
           (nuls == head.length && head.length < HEAD_BYTES);
}

static const char *reason_to_refuse(Span head, const Encoding *encoding) {
    if (head.length <= encoding->mark_bytes)
        return "empty file";
    if (!encoding->name && looks_binary(head)) {
        bool archive = span_contains(span_head(head, 4), "PK\3\4") ||
                       span_contains(span_head(head, 263), "ustar");
        return archive
                   ? "a workbook or an archive, not text; save it as CSV, or name it *.zip or *.tar"
                   : "binary file";
    }
    return NULL;
}

Decoder *decoder_new(Span head, GError **error) {
    Encoding encoding = guess_encoding(head);
    const char *reason = reason_to_refuse(head, &encoding);
    if (reason) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, reason);
        return NULL;
    }
    GIConv converter = encoding.name ? g_iconv_open("UTF-8", encoding.name) : NULL;
    if ((intptr_t)converter == -1) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_IO, "this system cannot convert %s",
                    encoding.name);
        return NULL;
    }
    Decoder *decoder = g_new(Decoder, 1);
    *decoder =
        (Decoder){encoding, encoding.mark_bytes, converter, g_string_new(NULL), g_string_new(NULL)};
    return decoder;
}

void decoder_free(Decoder *decoder) {
    if (!decoder)
        return;
    if (decoder->converter)
        g_iconv_close(decoder->converter);
    g_string_free(decoder->pending, TRUE);
    g_string_free(decoder->converted, TRUE);
    g_free(decoder);
}

static Span convert(Decoder *decoder, Span bytes) {
    GString *pending = g_string_append_len(decoder->pending, bytes.start, (gssize)bytes.length);
    size_t unit = decoder->encoding.unit_bytes;
    char *from = pending->str;
    gsize from_left = pending->len;
    gsize to_left = 2 * pending->len;
    char *to = g_string_set_size(decoder->converted, to_left)->str;
    while (g_iconv(decoder->converter, &from, &from_left, &to, &to_left) == (gsize)-1 &&
           errno == EILSEQ && from_left >= unit) {
        from += unit;
        from_left -= unit;
    }
    g_string_erase(pending, 0, from - pending->str);
    return span_between(decoder->converted->str, to);
}

Span decoder_feed(Decoder *decoder, Span bytes) {
    size_t mark = MIN(decoder->mark_left, bytes.length);
    decoder->mark_left -= mark;
    bytes = (Span){bytes.start + mark, bytes.length - mark};
    return decoder->converter ? convert(decoder, bytes) : bytes;
}

int decoder_text_offset(const Decoder *decoder) {
    return decoder->converter ? -1 : (int)decoder->encoding.mark_bytes;
}
