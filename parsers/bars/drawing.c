/* Tries the bar pages on a text, and turns what one captures into a frame. */
#include "parsers/bars/drawing.h"

enum {
    SHORTEST_FRAME = 10 /* bytes; it spares a search of the little that follows most frames */
};

static const Format *match_any(Lexicon lexicon, const Format *likely, Span text, Reading *reading,
                               Match *match) {
    if (likely && format_match(likely, lexicon.matcher, text, reading, match))
        return likely;
    const GPtrArray *formats = lexicon.catalog->formats;
    Grams grams;
    grams_collect(&grams, text);
    for (guint i = 0; i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (format->kind == FORMAT_BAR && format != likely && format_may_fit(format, &grams) &&
            format_match(format, lexicon.matcher, text, reading, match))
            return format;
    }
    return NULL;
}

static int32_t count_in(const Reading *reading, Field field) {
    return reading_has(reading, field) ? (int32_t)reading->number[field].value : 0;
}

static Frame frame_from(const Reading *reading, uint32_t record) {
    Frame frame = {.count = count_in(reading, FIELD_STEP),
                   .record = record,
                   .elapsed = (float)reading_get(reading, FIELD_ELAPSED),
                   .eta = (float)reading_get(reading, FIELD_ETA),
                   .pace = NAN,
                   .pace_quantum = NAN};
    Field pace = reading_has(reading, FIELD_MEAN) ? FIELD_MEAN : FIELD_WINDOW;
    if (reading_has(reading, pace)) {
        frame.pace = (float)reading->number[pace].value;
        frame.pace_quantum = (float)reading->number[pace].quantum;
    } else if (reading_get(reading, FIELD_RATE) > 0) {
        Number rate = reading->number[FIELD_RATE];
        frame.pace = (float)(1 / rate.value);
        frame.pace_quantum = (float)(rate.quantum / (rate.value * rate.value));
    }
    return frame;
}

bool drawing_find(Lexicon lexicon, const Format *likely, const Record *record, Span *text,
                  Drawing *drawing) {
    Reading reading;
    Match match;
    const Format *format =
        text->length >= SHORTEST_FRAME ? match_any(lexicon, likely, *text, &reading, &match) : NULL;
    if (!format)
        return false;
    bool has_count = reading_has(&reading, FIELD_STEP);
    Span figures = span_between(match.counter_end, span_end(match.whole));
    const char *comma = format->shows_mean ? NULL : memchr(figures.start, ',', figures.length);
    *drawing = (Drawing){.format = format,
                         .frame = frame_from(&reading, record->index),
                         .total = count_in(&reading, FIELD_TOTAL),
                         .elapsed_quantum = reading_has(&reading, FIELD_ELAPSED)
                                                ? (float)reading.number[FIELD_ELAPSED].quantum
                                                : 1,
                         .before = span_between(text->start, match.whole.start),
                         .after = format->pairs_lines ? match.whole
                                  : comma             ? span_between(comma, span_end(figures))
                                                      : figures,
                         .figures = figures,
                         .line = *text,
                         .has_count = has_count,
                         .rounded_count = has_count && reading.number[FIELD_STEP].quantum > 1,
                         .final = record->final,
                         .cut = record->cut_short && match.open_ended};
    /* A bar that lags shows 0 twice: as it opens, and again once its clock has run. */
    Frame *frame = &drawing->frame;
    if ((frame->count > 0 || frame->elapsed > 0) && frame->count < drawing->total)
        frame->count = MIN(frame->count + format->lag, drawing->total);
    *text = span_trim(span_between(span_end(match.whole), span_end(*text)));
    return true;
}
