/* Deals each drawing to the open bar that it belongs to, and notes what is said around them. */
#include "parsers/bars/bar_reader.h"

#include "parsers/bars/open_bar.h"
#include "parsers/base/limits.h"

enum {
    MOST_OPEN = 8,
    EARSHOT = 5, /* records after a frame; later ones say nothing about its bar */
};

struct BarReader {
    Remarks *remarks;
    Regex *choice;
    const Format *format; /* the last that matched; tried first */
    GString *held;        /* a frame whose count is still to come */
    OpenBar open[MOST_OPEN];
    unsigned open_count;
    OpenBar *last_drawn; /* NULL before the first frame */
    double misfit[SMOOTHING_COUNT];
    Clock clock;
    BarLog log;
};

BarReader *bar_reader_new(Remarks *remarks, Regex *choice) {
    BarReader *reader = g_new0(BarReader, 1);
    reader->remarks = remarks;
    reader->choice = choice;
    reader->held = g_string_new(NULL);
    reader->log.bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    reader->log.intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    return reader;
}

void bar_reader_free(BarReader *reader) {
    if (!reader)
        return;
    for (unsigned i = 0; i < reader->open_count; i++)
        open_bar_clear(&reader->open[i]);
    g_string_free(reader->held, TRUE);
    g_array_unref(reader->log.bars);
    g_array_unref(reader->log.intervals);
    g_free(reader);
}

static void close_bar(BarReader *reader, OpenBar *open) {
    Lexicon lexicon = reader->remarks->lexicon;
    Bar *bar = &open->bar;
    open_bar_finish(open, lexicon, reader->misfit, reader->log.intervals);
    bar->chosen = reader->choice &&
                  (matcher_find(lexicon.matcher, reader->choice, label_span(&open->before)) ||
                   matcher_find(lexicon.matcher, reader->choice, label_span(&open->after)));
    if (bar->end_interval > bar->first_interval && reader->log.bars->len < LIMIT_BARS)
        g_array_append_vals(reader->log.bars, bar, 1);
    open_bar_clear(open);
    *open = reader->open[--reader->open_count];
}

static OpenBar *stalest(BarReader *reader) {
    OpenBar *found = reader->open;
    for (unsigned i = 1; i < reader->open_count; i++) {
        if (reader->open[i].latest.record < found->latest.record)
            found = &reader->open[i];
    }
    return found;
}

/* NULL for a frame of another job, which writes to the same file. */
static OpenBar *bar_for(BarReader *reader, const Drawing *drawing, uint32_t line) {
    Lexicon lexicon = reader->remarks->lexicon;
    float origin = 0;
    Frame rival = {0};
    for (OpenBar *open = reader->open; open < reader->open + reader->open_count; open++) {
        if (!open_bar_resembles(open, drawing))
            continue;
        if (open_bar_has_rival_in(open, drawing)) {
            open->rival = drawing->frame;
            return NULL;
        }
        Drawing own = open_bar_view(open, drawing);
        if (!open_bar_is_succeeded(open, &own, lexicon))
            return open;
        origin = open_bar_next_origin(open, drawing, lexicon);
        rival = open_bar_next_rival(open);
        close_bar(reader, open);
        break;
    }
    if (reader->open_count == MOST_OPEN)
        close_bar(reader, stalest(reader));
    OpenBar *open = &reader->open[reader->open_count++];
    open_bar_init(open, drawing, reader->remarks, line);
    open->origin = origin;
    open->rival = rival;
    return open;
}

/* A frame is stamped late, when its line ends, so the earliest start that any implies is best. */
static void note_clock(BarReader *reader, OpenBar *open, const Drawing *drawing) {
    Stamp stamp;
    if ((open->latest.count < 0 || !isnan(open->bar.start_clock)) &&
        lexicon_stamp(reader->remarks->lexicon, drawing->before, &stamp)) {
        open->bar.start_clock = fmin(open->bar.start_clock,
                                     clock_read(&reader->clock, &stamp) - drawing->frame.elapsed);
    }
}

/* Scores of a validation that first show on a bar's last step were worked out within that step. */
static void listen_for_scores(BarReader *reader, const OpenBar *open, const Drawing *drawing,
                              const Record *record) {
    Lexicon lexicon = reader->remarks->lexicon;
    if (drawing->frame.count != drawing->total || open->counts == 0 ||
        drawing->frame.count == open->latest.count || drawing->format->shows_mean ||
        !lexicon_finds(lexicon, WORD_EVALUATING, drawing->after) ||
        lexicon_finds(lexicon, WORD_EVALUATING, label_span(&open->after)))
        return;
    Record before = *record;
    before.index--;
    remarks_mark(reader->remarks, g_intern_static_string("evaluation"), &before);
}

static void take_drawing(BarReader *reader, const Drawing *drawing, const Record *record) {
    OpenBar *open = reader->last_drawn = bar_for(reader, drawing, record->line);
    if (!open)
        return;
    if (open->latest.count < 0)
        remarks_hear_label(reader->remarks, drawing->before, record);
    if (drawing->frame.count < open->latest.count)
        return;
    open->bar.loss_within |= open->bar.loss_after && drawing->frame.count > open->latest.count;
    Drawing own = open_bar_view(open, drawing);
    note_clock(reader, open, &own);
    if (open->counts > 1 && drawing->frame.count > open->latest.count)
        remarks_note_work_size(reader->remarks, &open->work_size, drawing->line, record);
    listen_for_scores(reader, open, &own, record);
    open_bar_take(open, &own, reader->remarks->lexicon);
}

static void listen_for_loss(BarReader *reader, const Record *record) {
    OpenBar *open = reader->last_drawn;
    if (open && !open->bar.loss_after && record->index - open->latest.record <= EARSHOT)
        open->bar.loss_after = lexicon_finds(reader->remarks->lexicon, WORD_LOSS, record->text);
}

/* Some bars write their count after backspaces, or on a second line: in a record of its own. */
static bool complete_held(BarReader *reader, const Record *record) {
    g_string_append_len(reader->held, record->text.start, (gssize)record->text.length);
    Span joined = {reader->held->str, reader->held->len};
    Drawing drawing;
    bool complete =
        drawing_find(reader->remarks->lexicon, reader->format, record, &joined, &drawing) &&
        drawing.has_count;
    if (complete && !drawing.cut)
        take_drawing(reader, &drawing, record);
    g_string_truncate(reader->held, 0);
    return complete;
}

bool bar_reader_take(BarReader *reader, const Record *record) {
    Record rest = *record;
    bool found = reader->held->len > 0 && complete_held(reader, record);
    if (found)
        rest.text.length = 0;
    Drawing drawing;
    while (drawing_find(reader->remarks->lexicon, reader->format, record, &rest.text, &drawing)) {
        reader->format = drawing.format;
        found = true;
        if (!drawing.has_count) {
            g_string_append_len(reader->held, drawing.before.start,
                                span_end(record->text) - drawing.before.start);
            break;
        }
        if (!drawing.cut)
            take_drawing(reader, &drawing, record);
    }
    listen_for_loss(reader, &rest);
    if (found) {
        reader->remarks->last_step_record = record->index;
        if (rest.text.length > 0)
            remarks_hear(reader->remarks, &rest); /* printed onto the frame */
    }
    return found;
}

size_t bar_reader_size(const BarReader *reader) {
    size_t size = reader->log.intervals->len;
    for (unsigned i = 0; i < reader->open_count; i++)
        size += reader->open[i].timing.frames->len;
    return size;
}

static int by_first_record(gconstpointer left, gconstpointer right) {
    const Bar *a = left;
    const Bar *b = right;
    return (a->first_record > b->first_record) - (a->first_record < b->first_record);
}

BarLog *bar_reader_finish(BarReader *reader) {
    while (reader->open_count > 0)
        close_bar(reader, reader->open);
    g_array_sort(reader->log.bars, by_first_record);
    reader->log.clock_kind = reader->clock.kind;
    return &reader->log;
}
