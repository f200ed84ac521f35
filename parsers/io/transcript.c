/* Keeps a bounded set of bookmarks, and reads from them. */
#include "parsers/io/transcript.h"

#include "parsers/io/decoder.h"
#include "parsers/io/input.h"

enum {
    MOST_BOOKMARKS = 2048,
    QUOTED_BYTES = 600,
    SHORT_BYTES = 16 << 10, /* its quotes would be much of it, so reading them again would show */
};

Transcript *transcript_new(void) {
    Transcript *transcript = g_new(Transcript, 1);
    *transcript = (Transcript){g_array_new(FALSE, FALSE, sizeof(RecordPlace)), 1, -1,
                               g_array_new(FALSE, FALSE, 1), 0};
    return transcript;
}

void transcript_free(Transcript *transcript) {
    if (transcript) {
        g_array_unref(transcript->bookmarks);
        g_array_unref(transcript->kept);
        g_free(transcript);
    }
}

void transcript_note(Transcript *transcript, const Record *record) {
    GArray *bookmarks = transcript->bookmarks;
    if ((record->index - 1) & (transcript->spacing - 1))
        return;
    if (bookmarks->len == MOST_BOOKMARKS) {
        RecordPlace *all = (RecordPlace *)bookmarks->data;
        for (size_t i = 0; i < MOST_BOOKMARKS / 2; i++)
            all[i] = all[2 * i];
        g_array_set_size(bookmarks, MOST_BOOKMARKS / 2);
        transcript->spacing *= 2;
    }
    g_array_append_vals(bookmarks, &(RecordPlace){record->offset, record->index, record->line}, 1);
}

void transcript_offer(Transcript *transcript, Span text) {
    transcript->offered += text.length;
    if (transcript->offered <= SHORT_BYTES) {
        g_array_append_vals(transcript->kept, text.start, (guint)text.length);
    } else {
        g_free(g_array_steal(transcript->kept, NULL));
    }
}

void transcript_keep(Transcript *transcript, Span text) {
    g_array_append_vals(g_array_set_size(transcript->kept, 0), text.start, (guint)text.length);
}

static void quote_clear(gpointer quote) {
    g_free(((Quote *)quote)->text);
}

GArray *quotes_new(void) {
    GArray *quotes = g_array_new(FALSE, FALSE, sizeof(Quote));
    g_array_set_clear_func(quotes, quote_clear);
    return quotes;
}

typedef struct {
    const uint32_t *next, *end; /* the records still wanted */
    GArray *quotes;
} Search;

static bool collect(void *state, const Record *record, G_GNUC_UNUSED GError **error) {
    Search *search = state;
    if (record->index < *search->next)
        return true;
    Span text = span_head_words(span_trim(record->text), QUOTED_BYTES);
    Quote quote = {record->index, record->line, span_to_text(text)};
    g_array_append_val(search->quotes, quote);
    while (search->next < search->end && *search->next <= record->index)
        search->next++;
    return search->next < search->end;
}

/* Through at most `length` bytes from where the input stands. */
static void search_on(Search *search, Input *input, RecordPlace from, int64_t length,
                      bool decodes) {
    g_autoptr(Records) records = records_new((RecordSink){collect, search}, from);
    g_autoptr(Decoder) decoder = NULL;
    char block[HEAD_BYTES];
    for (gssize got = 0;
         (got = input_read(input, block, (size_t)MIN(length, HEAD_BYTES), NULL)) > 0;
         length -= got) {
        Span bytes = {block, (size_t)got};
        decoder = decodes && !decoder ? decoder_new(bytes, NULL) : decoder;
        if (!records_feed(records, decoder ? decoder_feed(decoder, bytes) : bytes, NULL))
            return;
    }
    records_finish(records, NULL);
}

static void search_from_bookmarks(Search *search, Input *input, const Transcript *transcript) {
    const RecordPlace *all = (const RecordPlace *)transcript->bookmarks->data;
    for (guint i = 0; search->next < search->end; i++) {
        i = MAX(i, (*search->next - 1) / transcript->spacing);
        if (i >= transcript->bookmarks->len ||
            !input_seek(input, transcript->text_offset + all[i].offset))
            return;
        bool last = i + 1 == transcript->bookmarks->len;
        search_on(search, input, all[i], last ? G_MAXINT64 : all[i + 1].offset - all[i].offset,
                  false);
    }
}

static int ascending(gconstpointer left, gconstpointer right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void transcript_quote(const Transcript *transcript, const char *path, GArray *wanted,
                      GArray *quotes) {
    if (wanted->len == 0)
        return;
    g_array_sort(wanted, ascending);
    const uint32_t *first = (const uint32_t *)wanted->data;
    Search search = {first, first + wanted->len, quotes};
    if (transcript->kept->len > 0) {
        records_split((Span){transcript->kept->data, transcript->kept->len},
                      (RecordSink){collect, &search}, NULL);
        return;
    }
    g_autoptr(Input) input = input_open(path, INPUT_PLAIN, NULL);
    if (input && input_can_seek(input) && transcript->text_offset >= 0) {
        search_from_bookmarks(&search, input, transcript);
    } else if (input) {
        search_on(&search, input, FIRST_RECORD, G_MAXINT64, true);
    }
}
