/* Joins kinds by the keys of one line of each, and then reads every line. */
#include "parsers/infer/stream.h"

#include "parsers/model/values.h"

enum {
    MOST_STREAMS = 120, /* a block of one figure a line has dozens */
    MOST_COLUMNS = 128,
    STRAY_PART = 4,
    USUAL_OF_FIRST = 1024,
};

static const double SHARED_KEYS = 0.7; /* of the shorter line's, for two kinds to be one stream */

/* What decides whether kinds are one stream. */
typedef struct {
    Stream *stream;
    uint64_t keys[MOST_CELLS];
    size_t count;
    uint64_t counters; /* a digest of the keys that name steps, or else epochs */
    bool stamped;
} Signature;

static void column_free(gpointer data) {
    Column *column = data;
    g_free(column->label);
    g_free(column->unit);
    g_array_unref(column->values);
    g_clear_pointer(&column->quanta, g_array_unref);
    g_free(column);
}

static void stream_free(gpointer data) {
    Stream *stream = data;
    g_array_unref(stream->wordings);
    g_array_unref(stream->rows);
    g_ptr_array_unref(stream->columns);
    heading_free(stream->heading);
    g_free(stream);
}

static char *in_lower_case(Span text) {
    GString *lower = g_string_sized_new(text.length);
    for (const char *at = text.start; at < span_end(text); at++) {
        if (at - text.start >= 2 && g_ascii_isupper(*at) && g_ascii_islower(at[-1]) &&
            is_letter(at[-2]))
            g_string_append_c(lower, ' ');
        g_string_append_c(lower, g_ascii_tolower(*at));
    }
    return g_string_free(lower, FALSE);
}

static bool evaluates(Lexicon lexicon, Span line, const Cells *cells, const Heading *heading) {
    const char *end = span_end(line);
    for (size_t c = cells->count; !heading && c-- > 0;) {
        const Cell *cell = &cells->at[c];
        if (cell->quantity.number.quantum < 1 && !cell->quantity.is_duration &&
            cell->label.length > 0)
            end = span_end(cell->label);
    }
    return lexicon_finds(lexicon, WORD_EVALUATING, span_between(line.start, end)) &&
           !lexicon_finds(lexicon, WORD_TRAIN, /* before it, that may be the logger's name */
                          span_between(matcher_group(lexicon.matcher, 0).start, span_end(line)));
}

/* False for a kind with no number and no timestamp. */
static bool sign(Lexicon lexicon, const Census *census, const Kind *kind, Signature *signature) {
    Span example = census_example(census, kind);
    Heading *heading = heading_find(census->backlog, kind->first, example);
    Cells cells;
    cells_read(lexicon, heading, example, &cells);
    Stream *stream = g_new(Stream, 1);
    *stream =
        (Stream){g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                 g_array_new(FALSE, FALSE, sizeof(guint)),
                 g_ptr_array_new_with_free_func(column_free),
                 heading,
                 example,
                 evaluates(lexicon, example, &cells, heading),
                 lexicon_finds(lexicon, WORD_LEARNING, heading ? span_of(heading->text) : example)};
    *signature = (Signature){.stream = stream,
                             .count = cells.count,
                             .counters = heading != NULL,
                             .stamped = cells.stamp.kind != CLOCK_NONE};
    uint64_t epochs = 0;
    for (size_t c = 0; c < cells.count; c++) {
        signature->keys[c] = cells.at[c].key;
        g_autofree char *label =
            cells.at[c].quantity.number.quantum >= 1 ? in_lower_case(cells.at[c].label) : NULL;
        if (label && lexicon_finds(lexicon, WORD_STEP, span_of(label)))
            signature->counters += cells.at[c].key;
        else if (label && lexicon_finds(lexicon, WORD_EPOCH, span_of(label)))
            epochs += cells.at[c].key + (c + 1 < cells.count && cells.at[c + 1].joint == '/');
    }
    signature->counters += signature->counters <= 1 ? epochs : 0;
    return cells.count > 0 || signature->stamped;
}

static bool are_one_stream(const Signature *a, const Signature *b) {
    size_t shared = 0;
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++)
            shared += a->keys[i] == b->keys[j];
    }
    return a->counters == b->counters && a->stamped == b->stamped &&
           a->stream->evaluates == b->stream->evaluates && a->stream->learns == b->stream->learns &&
           shared >= 3 &&
           (double)shared >=
               SHARED_KEYS * (double)MAX(MIN(a->count, b->count), (a->count + b->count) / 3);
}

static Column *column_for(Stream *stream, const Cell *cell, guint *hint) {
    for (guint tried = 0; tried < stream->columns->len; tried++) {
        Column *column = stream->columns->pdata[(*hint)++ % stream->columns->len];
        if (column->key == cell->key)
            return column;
    }
    if (stream->columns->len == MOST_COLUMNS)
        return NULL;
    Column *column = g_new(Column, 1);
    *column =
        (Column){.key = cell->key,
                 .label = in_lower_case(cell->label),
                 .unit = in_lower_case(cell->unit),
                 .joint = cell->joint,
                 .is_whole = true,
                 .quantum = INFINITY,
                 .values = g_array_sized_new(FALSE, FALSE, sizeof(double), stream->rows->len)};
    g_array_set_size(column->values, stream->rows->len);
    for (guint i = 0; i < stream->rows->len; i++)
        g_array_index(column->values, double, i) = NAN;
    g_ptr_array_add(stream->columns, column);
    return column;
}

static void column_put(Column *column, guint row, Quantity quantity) {
    Number number = quantity.number;
    if (!column || isnan(number.value))
        return;
    g_array_index(column->values, double, row) = number.value;
    column->count++;
    column->quantum = fmin(column->quantum, number.quantum);
    column->durations += quantity.is_duration;
    column->is_duration = column->durations > column->count / STRAY_PART;
    column->is_whole &=
        !quantity.is_duration && (quantity.is_scaled || number.value == floor(number.value));
    if (quantity.is_scaled && !column->quanta)
        column->quanta =
            g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), column->values->len);
    if (quantity.is_scaled)
        g_array_index(column->quanta, double, row) = number.quantum;
}

double column_usual_value(const Column *column) {
    g_autoptr(GArray) values = values_new();
    for (guint i = 0; i < MIN(column->values->len, (guint)USUAL_OF_FIRST); i++)
        values_add(values, column_value(column, i));
    return quantile_of(values, 0.5);
}

static int ascending(gconstpointer left, gconstpointer right) {
    return (*(const guint *)left > *(const guint *)right) -
           (*(const guint *)left < *(const guint *)right);
}

static void read_rows(Lexicon lexicon, const Backlog *backlog, Stream *stream) {
    if (stream->wordings->len > 1)
        g_array_sort(stream->rows, ascending);
    Clock clock = {0};
    Cells cells;
    for (guint row = 0; row < stream->rows->len; row++) {
        cells_read(lexicon, stream->heading, backlog_at(backlog, stream_row(stream, row))->text,
                   &cells);
        guint hint = 0;
        if (cells.stamp.kind != CLOCK_NONE) {
            Cell stamp = {STAMP_KEY,
                          span_of(""),
                          span_of(""),
                          ' ',
                          {{clock_read(&clock, &cells.stamp), cells.stamp.quantum}, true, false}};
            column_put(column_for(stream, &stamp, &hint), row, stamp.quantity);
        }
        for (size_t c = 0; c < cells.count; c++)
            column_put(column_for(stream, &cells.at[c], &hint), row, cells.at[c].quantity);
    }
}

static int commonest_first(gconstpointer left, gconstpointer right) {
    const Kind *a = *(Kind *const *)left;
    const Kind *b = *(Kind *const *)right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : (a->first < b->first) - (a->first > b->first);
}

GPtrArray *streams_form(Lexicon lexicon, const Census *census, const GPtrArray *kinds) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, (GPtrArray *)kinds, NULL, NULL);
    g_ptr_array_sort(order, commonest_first);
    g_autofree Signature *signatures = g_new(Signature, MOST_STREAMS);
    GPtrArray *streams = g_ptr_array_new_with_free_func(stream_free);
    for (guint k = 0; k < MIN(order->len, 4U * MOST_STREAMS) && streams->len < MOST_STREAMS; k++) {
        const Kind *kind = order->pdata[k];
        Signature *signature = &signatures[streams->len];
        bool has_numbers = sign(lexicon, census, kind, signature);
        const Signature *home = signatures;
        while (home < signature && !(kind->count > 1 && are_one_stream(home, signature)))
            home++;
        g_array_append_val(home->stream->wordings, kind->wording);
        census_rows(census, kind, home->stream->rows);
        if (has_numbers && home == signature)
            g_ptr_array_add(streams, signature->stream);
        else
            stream_free(signature->stream);
    }
    for (guint s = 0; s < streams->len; s++)
        read_rows(lexicon, census->backlog, streams->pdata[s]);
    return streams;
}
