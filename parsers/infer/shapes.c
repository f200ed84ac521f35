/* Keys a line by its first labels. */
#include "parsers/infer/shapes.h"

#include "parsers/base/limits.h"
#include "parsers/text/clock.h"

enum {
    MOST_SHAPES = 4096,
    LINES_KEPT = 128,
    LABELS_IN_KEY = 5, /* lines of one kind often differ further on: extra metrics, file names */
};

static void shape_free(gpointer data) {
    Shape *shape = data;
    g_ptr_array_unref(shape->lines);
    g_free(shape->header);
    g_free(shape);
}

Shapes *shapes_new(void) {
    Shapes *shapes = g_new(Shapes, 1);
    *shapes = (Shapes){g_ptr_array_new_with_free_func(shape_free),
                       g_hash_table_new(g_int64_hash, g_int64_equal), g_string_new(NULL)};
    return shapes;
}

void shapes_free(Shapes *shapes) {
    if (shapes) {
        g_hash_table_unref(shapes->by_key);
        g_ptr_array_unref(shapes->all);
        g_string_free(shapes->header, TRUE);
        g_free(shapes);
    }
}

/* Hashes the words up to the last of the first few numbers that follow a word. */
static uint64_t key_of(Lexicon lexicon, Span line, unsigned *numbers) {
    Stamp stamp = {0};
    bool stamped = lexicon_stamp(lexicon, line, &stamp);
    uint64_t hash = 0;
    uint64_t key = 0;
    unsigned labels = 0;
    *numbers = stamped;
    for (const char *at = line.start; at < span_end(line) && labels < LABELS_IN_KEY; at++) {
        bool after_digit = at > line.start && is_digit(at[-1]);
        if (stamped && at == stamp.text.start) {
            at = span_end(stamp.text) - 1;
        } else if (is_letter(*at) && !(after_digit && (*at | 0x20) == 'e')) {
            hash = hash * 131 + (uint8_t)*at;
        } else if (is_digit(*at) && !after_digit) {
            *numbers += at == line.start ||
                        !(is_letter(at[-1]) || at[-1] == '_' || at[-1] == '@' || at[-1] == '-');
            labels += hash != key;
            key = hash;
        }
    }
    return key ? key : hash ? hash : *numbers > 0; /* rows of numbers are no rules of dashes */
}

static bool has_letters(Span line) {
    return span_letters_hash(line) != span_letters_hash((Span){"", 0});
}

void shapes_add(Shapes *shapes, Lexicon lexicon, Span line) {
    line = span_head(line, LIMIT_MATCHED_BYTES);
    unsigned numbers = 0;
    uint64_t key = key_of(lexicon, line, &numbers);
    Shape *shape = g_hash_table_lookup(shapes->by_key, &key);
    if (!shape &&
        shapes->all->len == MOST_SHAPES) { /* make room: a line seen once is no training line */
        for (guint i = shapes->all->len; i-- > 0;) {
            Shape *old = shapes->all->pdata[i];
            if (old->count == 1 || i >= MOST_SHAPES / 2) {
                g_hash_table_remove(shapes->by_key, &old->key);
                g_ptr_array_remove_index(shapes->all, i);
            }
        }
    }
    if (!shape) {
        shape = g_new(Shape, 1);
        *shape = (Shape){key, 0, g_ptr_array_new_with_free_func(g_free),
                         shapes->header->len ? g_strdup(shapes->header->str) : NULL};
        g_ptr_array_add(shapes->all, shape);
        g_hash_table_insert(shapes->by_key, &shape->key, shape);
    }
    if (shape->count++ < LINES_KEPT)
        g_ptr_array_add(shape->lines, g_strndup(line.start, line.length));
    if (numbers == 0 && has_letters(line)) {
        g_string_append_len(g_string_truncate(shapes->header, 0), line.start, (gssize)line.length);
    }
}
