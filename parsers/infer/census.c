/* A wording is a hash of a line's first words. Records of one kind are linked, so a kind that is
 * seen once costs nothing more. */
#include "parsers/infer/census.h"

#include "parsers/base/limits.h"

enum {
    LABELS_IN_WORDING =
        4, /* lines of one kind often differ further on: extra metrics, file names */
    MOST_BARE_NUMBERS = 8,
    EXAMPLE_DEPTH = 16,
};

/* Words that stand for a number or a part of a date. */
static bool is_a_value(Span word) {
    static const char words[] =
        "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun nan inf ";
    if (word.length == 2)
        return span_is(word, "am") || span_is(word, "pm");
    for (size_t at = 0; word.length == 3 && words[at]; at += 4) {
        if ((word.start[0] | 0x20) == words[at] && (word.start[1] | 0x20) == words[at + 1] &&
            (word.start[2] | 0x20) == words[at + 2])
            return true;
    }
    return false;
}

/* Also the letters of other scripts, but not the block characters that bars are drawn with. */
static bool starts_word(char c) {
    return is_letter(c) || ((uint8_t)c >= 0xC3 && (uint8_t)c != 0xE2);
}

uint64_t wording_of(Span line) {
    const char *end = span_end(span_head(line, LIMIT_MATCHED_BYTES));
    uint64_t hash = 0;
    uint64_t wording = 0; /* up to one word after the last number */
    unsigned labels = 0;
    unsigned numbers = 0;
    unsigned words = 0; /* since that number */
    for (const char *at = line.start; at < end && labels < LABELS_IN_WORDING;) {
        const char *start = at++;
        if (is_digit(*start)) {
            while (at < end && (is_digit(*at) || is_letter(*at) || *at == '.' ||
                                (*at == '/' && is_letter(at[-1]))))
                at++; /* with its unit, which may change with its size */
            /* A line that was printed onto a progress bar is not of the kind that it is alone. */
            hash += end - at > 1 && at[0] == '%' && at[1] == '|';
            /* Nor is a validation's "Epoch: [1/79]" of a kind with "Epoch: [3][1/704]". */
            hash += labels == 0 && words > 0 && at < end && *at == '/';
            labels += words > 0;
            numbers++;
            words = 0;
            wording = hash;
        } else if (starts_word(*start)) {
            uint64_t longer = hash * 131 + (uint8_t)*start;
            for (; at < end && (is_letter(*at) || (uint8_t)*at > 127); at++)
                longer = longer * 131 + (uint8_t)*at;
            if (is_a_value(span_between(start, at)))
                continue;
            hash = longer;
            wording = ++words == 1 || numbers == 0 ? hash : wording;
        }
    }
    /* After a timestamp alone, all the words count. */
    wording = labels <= 2 && words > 1 && numbers >= 3 ? hash : wording;
    return wording ? wording : MIN(numbers, (unsigned)MOST_BARE_NUMBERS);
}

Census *census_new(const Backlog *backlog) {
    Census *census = g_new(Census, 1);
    *census = (Census){backlog, g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new(g_int64_hash, g_int64_equal),
                       g_array_new(FALSE, TRUE, sizeof(guint))};
    return census;
}

void census_free(Census *census) {
    g_hash_table_unref(census->by_wording);
    g_ptr_array_unref(census->kinds);
    g_array_unref(census->next);
    g_free(census);
}

void census_update(Census *census) {
    guint place = census->next->len;
    g_array_set_size(census->next, backlog_length(census->backlog));
    for (; place < census->next->len; place++) {
        uint64_t wording = wording_of(backlog_at(census->backlog, place)->text);
        Kind *kind = g_hash_table_lookup(census->by_wording, &wording);
        if (!kind) {
            kind = g_memdup2(&(Kind){wording, 0, place, place}, sizeof *kind);
            g_ptr_array_add(census->kinds, kind);
            g_hash_table_insert(census->by_wording, &kind->wording, kind);
        }
        g_array_index(census->next, guint, kind->last) = place;
        kind->last = place;
        kind->count++;
    }
}

void census_rows(const Census *census, const Kind *kind, GArray *rows) {
    for (guint n = 0, place = kind->first; n < kind->count;
         n++, place = g_array_index(census->next, guint, place))
        g_array_append_val(rows, place);
}

Span census_example(const Census *census, const Kind *kind) {
    guint place = kind->first;
    for (guint n = 0; n < MIN(kind->count / 2, (guint)EXAMPLE_DEPTH); n++)
        place = g_array_index(census->next, guint, place);
    return span_head(backlog_at(census->backlog, place)->text, LIMIT_MATCHED_BYTES);
}
