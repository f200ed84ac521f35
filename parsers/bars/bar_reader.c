/* Tells which open bar a frame belongs to, and whether the frame measures anything. */
#include "parsers/bars/bar_reader.h"

#include "parsers/bars/smoothing.h"
#include "parsers/base/limits.h"

enum {
    MOST_OPEN = 8,
    LABEL_BYTES = 160,
    SHORTEST_USEFUL_ETA = 10, /* seconds: in whole seconds, a shorter one tells no pace */
    RANK_SKEW_STEPS = 3,      /* ranks that share a file draw the same bar a little out of step */
};

typedef struct {
    char text[LABEL_BYTES];
    size_t length;
} Label;

typedef struct {
    Bar bar;
    BarFrames timing;
    Label before, after; /* the description and the postfix of the latest drawing */
    Frame latest;        /* that drawing, whether or not it was a measurement */
    unsigned counts;     /* how many different ones it has drawn */
    bool redraws;        /* it has drawn one count twice, so a new count may bear an old rate */
} OpenBar;

struct BarReader {
    Remarks *remarks;
    Regex *choice;
    const Format *format; /* the last that matched; tried first */
    OpenBar open[MOST_OPEN];
    unsigned open_count;
    double misfit[SMOOTHING_COUNT];
    Clock clock;
    BarLog log;
};

/* One drawing of a bar, as its format read it. */
typedef struct {
    const Record *record;
    const Reading *reading;
    Span before, after;
    Frame frame;
    int32_t total;
} Drawing;

BarReader *bar_reader_new(Remarks *remarks, Regex *choice) {
    BarReader *reader = g_new0(BarReader, 1);
    reader->remarks = remarks;
    reader->choice = choice;
    reader->log.bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    reader->log.intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    return reader;
}

void bar_reader_free(BarReader *reader) {
    if (!reader)
        return;
    for (unsigned i = 0; i < reader->open_count; i++)
        g_array_unref(reader->open[i].timing.frames);
    g_array_unref(reader->log.bars);
    g_array_unref(reader->log.intervals);
    g_free(reader);
}

static Span label_span(const Label *label) {
    return (Span){label->text, label->length};
}

static void label_set(Label *label, Span text) {
    label->length = MIN(text.length, sizeof label->text);
    memcpy(label->text, text.start, label->length);
}

static bool label_is(const Label *label, Span text) {
    return label->length == MIN(text.length, sizeof label->text) &&
           memcmp(label->text, text.start, label->length) == 0;
}

static BarPurpose purpose_of(Lexicon lexicon, const OpenBar *open) {
    Span before = label_span(&open->before);
    Span after = label_span(&open->after);
    if (lexicon_finds(lexicon, WORD_EVALUATION, before))
        return BAR_EVALUATION;
    if (open->timing.running_mean)
        return lexicon_finds(lexicon, WORD_LEARNING, after) ? BAR_TRAINING : BAR_EVALUATION;
    if (lexicon_finds(lexicon, WORD_EPOCH_BAR, before) ||
        lexicon_finds(lexicon, WORD_EPOCH_BAR, after))
        return BAR_EPOCHS;
    if (lexicon_finds(lexicon, WORD_LEARNING, after) ||
        lexicon_finds(lexicon, WORD_LEARNING, before))
        return BAR_TRAINING;
    if (lexicon_finds(lexicon, WORD_CHORE, before) || lexicon_finds(lexicon, WORD_CHORE, after))
        return BAR_CHORE;
    return lexicon_finds(lexicon, WORD_TRAINING, before) ? BAR_TRAINING : BAR_UNLABELLED;
}

static void close_bar(BarReader *reader, unsigned slot) {
    OpenBar *open = &reader->open[slot];
    Lexicon lexicon = reader->remarks->lexicon;
    GArray *intervals = reader->log.intervals;
    Bar *bar = &open->bar;
    bar->purpose = purpose_of(lexicon, open);
    bar->epoch = lexicon_number(lexicon, WORD_EPOCH_NUMBER, label_span(&open->before));
    bar->chosen = reader->choice &&
                  (matcher_find(lexicon.matcher, reader->choice, label_span(&open->before)) ||
                   matcher_find(lexicon.matcher, reader->choice, label_span(&open->after)));
    bar->count = open->latest.count;
    bar->last_record = open->latest.record;
    bar->first_interval = intervals->len;
    if (open->timing.frames->len > 0)
        bar->basis = bar_time_steps(&open->timing, reader->misfit, intervals);
    bar->end_interval = intervals->len;
    for (guint i = bar->first_interval; i < bar->end_interval; i++)
        bar->seconds += g_array_index(intervals, Interval, i).seconds;
    if (open->timing.running_mean && !open->timing.closed && bar->seconds > 0) {
        double training =
            bar->seconds * bar->count / g_array_index(intervals, Interval, intervals->len - 1).step;
        bar->validation_seconds =
            open->latest.elapsed > training + 1 ? open->latest.elapsed - training : 0;
    }
    if (bar->end_interval > bar->first_interval && reader->log.bars->len < LIMIT_BARS)
        g_array_append_vals(reader->log.bars, bar, 1);
    g_array_unref(open->timing.frames);
    *open = reader->open[--reader->open_count];
}

static OpenBar *open_bar(BarReader *reader, const Drawing *drawing) {
    if (reader->open_count == MOST_OPEN) {
        unsigned stalest = 0;
        for (unsigned i = 1; i < MOST_OPEN; i++) {
            if (reader->open[i].latest.record < reader->open[stalest].latest.record)
                stalest = i;
        }
        close_bar(reader, stalest);
    }
    OpenBar *open = &reader->open[reader->open_count++];
    *open = (OpenBar){
        .bar = {.format = reader->format,
                .total = drawing->total,
                .epoch_remarked = reader->remarks->epoch,
                .restarts = reader->remarks->restarts,
                .first_record = drawing->record->index,
                .line = drawing->record->line,
                .start_clock = NAN},
        .timing = {.frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
                   .total = drawing->total,
                   .elapsed_quantum = 1,
                   .running_mean = reader->format->shows_mean},
        .latest = {.count = -1},
    };
    return open;
}

static bool same_figure(float a, float b) {
    return a == b || (isnan(a) && isnan(b));
}

/* With only closing frames kept, each bar is one drawing of the full count. */
static bool is_another_closing_frame(const BarReader *reader, const OpenBar *open,
                                     const Drawing *drawing) {
    if (drawing->frame.count < drawing->total || drawing->total == 0)
        return false;
    Lexicon lexicon = reader->remarks->lexicon;
    Span before = label_span(&open->before);
    if (lexicon_finds(lexicon, WORD_EVALUATION, drawing->before) !=
        lexicon_finds(lexicon, WORD_EVALUATION, before))
        return true;
    if (open->counts > 1)
        return false;
    int epoch = lexicon_number(lexicon, WORD_EPOCH_NUMBER, drawing->before);
    if (epoch != NO_EPOCH)
        return epoch != lexicon_number(lexicon, WORD_EPOCH_NUMBER, before);
    return drawing->frame.record > open->latest.record + 1 ||
           !same_figure(drawing->frame.elapsed, open->latest.elapsed) ||
           !same_figure(drawing->frame.pace, open->latest.pace);
}

static bool starts_anew(const BarReader *reader, const OpenBar *open, const Drawing *drawing) {
    const Frame *frame = &drawing->frame;
    if (frame->elapsed + 2 < open->latest.elapsed)
        return true;
    if (frame->count == open->latest.count)
        return is_another_closing_frame(reader, open, drawing);
    return frame->count < open->latest.count &&
           (frame->count == 0 || open->latest.count - frame->count > RANK_SKEW_STEPS ||
            (open->bar.total > 0 && open->latest.count >= open->bar.total &&
             frame->count <= open->bar.total / 2));
}

static OpenBar *bar_for(BarReader *reader, const Drawing *drawing) {
    for (unsigned i = 0; i < reader->open_count; i++) {
        OpenBar *open = &reader->open[i];
        /* tqdm drops the total once the count passes it. */
        bool overran = drawing->total == 0 && open->bar.total > 0 &&
                       open->latest.count >= open->bar.total &&
                       drawing->frame.count > open->latest.count &&
                       drawing->frame.elapsed >= open->latest.elapsed;
        if (open->bar.format != reader->format || (open->bar.total != drawing->total && !overran))
            continue;
        if (!starts_anew(reader, open, drawing))
            return open;
        close_bar(reader, i);
        break;
    }
    return open_bar(reader, drawing);
}

static bool shows_overall_mean(const Drawing *drawing) {
    const Frame *frame = &drawing->frame;
    double error = (double)frame->pace_quantum * frame->count;
    double seconds = (double)frame->pace * frame->count;
    return drawing->record->final && frame->count >= drawing->total && drawing->total > 0 &&
           !(seconds + error < frame->elapsed || seconds - error > frame->elapsed + 1);
}

/* Keras's closing frame does, so it serves only where little else times the epoch. */
static bool includes_validation(const OpenBar *open, const Drawing *drawing) {
    return open->timing.running_mean && !isnan(drawing->frame.elapsed) &&
           span_contains(drawing->after, "val_");
}

static bool is_measurement(const OpenBar *open, const Drawing *drawing) {
    const Frame *frame = &drawing->frame;
    GArray *frames = open->timing.frames;
    if (isnan(frame->elapsed) && isnan(frame->pace) && !(frame->eta >= SHORTEST_USEFUL_ETA))
        return false;
    if (frames->len == 0)
        return true;
    if (frame->count <= g_array_index(frames, Frame, frames->len - 1).count)
        return false;
    if (open->timing.running_mean)
        return frames->len < 3 || !includes_validation(open, drawing);
    if (!open->redraws || frame->pace != open->latest.pace) {
        return !isnan(frame->pace) || !open->redraws || isnan(open->latest.pace);
    }
    const Frame *timed = &g_array_index(frames, Frame, frames->len - 1);
    if (frame->count > open->latest.count && open->latest.count > timed->count &&
        open->latest.elapsed > timed->elapsed + 1) {
        return true; /* an update is overdue, so the rate has merely not changed */
    }
    /* An update leaves the text alone; set_postfix and write() draw the old rate again. */
    return frame->record == open->latest.record + 1 && label_is(&open->after, drawing->after) &&
           span_letters_hash(label_span(&open->before)) ==
               span_letters_hash(span_head(drawing->before, LABEL_BYTES)) &&
           open->latest.count == timed->count;
}

static int32_t greatest_common_divisor(int32_t a, int32_t b) {
    while (b > 0) {
        int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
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

static void take_drawing(BarReader *reader, const Drawing *drawing) {
    OpenBar *open = bar_for(reader, drawing);
    const Reading *reading = drawing->reading;
    if (drawing->frame.count < open->latest.count)
        return;
    if (is_measurement(open, drawing)) {
        if (includes_validation(open, drawing))
            g_array_set_size(open->timing.frames, 0);
        g_array_append_vals(open->timing.frames, &drawing->frame, 1);
        open->timing.closed = open->timing.running_mean ? !isnan(drawing->frame.elapsed)
                                                        : shows_overall_mean(drawing);
        open->timing.rounded_counts |= reading->number[FIELD_STEP].quantum > 1;
        if (reading_has(reading, FIELD_ELAPSED)) {
            open->timing.elapsed_quantum =
                fminf(open->timing.elapsed_quantum, (float)reading->number[FIELD_ELAPSED].quantum);
        }
    } else if (drawing->frame.count == open->latest.count && !open->timing.running_mean) {
        open->redraws = true;
        /* A closing frame that follows shows that the frame before was an ordinary one. */
        open->timing.closed &=
            open->timing.frames->len == 1 || same_figure(drawing->frame.pace, open->latest.pace);
    }
    if (open->timing.running_mean && drawing->frame.count != drawing->total) {
        reader->log.count_divisor =
            greatest_common_divisor(reader->log.count_divisor, drawing->frame.count);
    }
    open->counts += drawing->frame.count != open->latest.count;
    note_clock(reader, open, drawing);
    open->latest = drawing->frame;
    label_set(&open->before, drawing->before);
    label_set(&open->after, drawing->after);
}

static Frame frame_from(const Format *format, const Reading *reading, int32_t total) {
    Frame frame = {(int32_t)reading_get(reading, FIELD_STEP),
                   reading->record,
                   (float)reading_get(reading, FIELD_ELAPSED),
                   (float)reading_get(reading, FIELD_ETA),
                   NAN,
                   NAN};
    Field pace = reading_has(reading, FIELD_MEAN) ? FIELD_MEAN : FIELD_WINDOW;
    if (reading_has(reading, pace)) {
        frame.pace = (float)reading->number[pace].value;
        frame.pace_quantum = (float)reading->number[pace].quantum;
    } else if (reading_get(reading, FIELD_RATE) > 0) {
        Number rate = reading->number[FIELD_RATE];
        frame.pace = (float)(1 / rate.value);
        frame.pace_quantum = (float)(rate.quantum / (rate.value * rate.value));
    }
    if (frame.count > 0 && frame.count < total)
        frame.count = MIN(frame.count + format->lag, total);
    return frame;
}

static bool find_frame(BarReader *reader, Span text, Reading *reading, Match *match) {
    Lexicon lexicon = reader->remarks->lexicon;
    if (reader->format && format_match(reader->format, lexicon.matcher, text, reading, match))
        return true;
    const GPtrArray *formats = lexicon.catalog->formats;
    for (guint i = 0; i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (format->kind == FORMAT_BAR && format != reader->format &&
            format_match(format, lexicon.matcher, text, reading, match)) {
            reader->format = format;
            return true;
        }
    }
    return false;
}

bool bar_reader_take(BarReader *reader, const Record *record) {
    const size_t shortest_frame = 10;
    Record rest = *record;
    Reading reading;
    Match match;
    bool found = false;
    while (rest.text.length >= shortest_frame && find_frame(reader, rest.text, &reading, &match) &&
           reading_has(&reading, FIELD_STEP)) {
        reading.record = record->index;
        int32_t total =
            reading_has(&reading, FIELD_TOTAL) ? (int32_t)reading_get(&reading, FIELD_TOTAL) : 0;
        Drawing drawing = {record,
                           &reading,
                           span_between(rest.text.start, match.whole.start),
                           span_between(match.counter_end, span_end(match.whole)),
                           frame_from(reader->format, &reading, total),
                           total};
        const char *postfix = memchr(drawing.after.start, ',', drawing.after.length);
        if (postfix && !reader->format->shows_mean)
            drawing.after = span_between(postfix, span_end(drawing.after));
        if (!(record->cut_short && match.open_ended))
            take_drawing(reader, &drawing);
        rest.text = span_trim(span_between(span_end(match.whole), span_end(rest.text)));
        found = true;
    }
    if (found) {
        reader->remarks->last_step_record = record->index;
        if (rest.text.length >= shortest_frame)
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
        close_bar(reader, 0);
    g_array_sort(reader->log.bars, by_first_record);
    reader->log.clock_kind = reader->clock.kind;
    return &reader->log;
}
