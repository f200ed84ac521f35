/* Counts each stream's bars, and how often it and another alternate. */
#include "parsers/bars/streams.h"

/* A pass with no backward takes about a third as long; epochs seldom differ by this much. */
static const double ECHO_SPEEDUP = 1.5;

static int32_t length_of(const Bar *bar) {
    return bar->total > 0 ? bar->total : bar->count;
}

Stream *streams_find(Streams *streams, const Bar *bar) {
    for (Stream *stream = streams->all; stream < streams->all + streams->count; stream++) {
        if (stream->format == bar->format && stream->labelled == bar->purpose &&
            bar_totals_alike(stream->length, length_of(bar)))
            return stream;
    }
    return NULL;
}

static bool is_echo_of(const Bar *bar, const Bar *other) {
    return bar->epoch == other->epoch &&
           bar->seconds / bar->count * ECHO_SPEEDUP < other->seconds / other->count;
}

static void add_bar(Streams *streams, Stream *stream, Bar *bar) {
    Bar *before = stream->latest;
    for (guint i = 0; before && before->restarts == bar->restarts && i < streams->count; i++)
        streams->turns[stream - streams->all][i] += streams->all[i].latest > before;
    if (stream->bars == 1 && is_echo_of(before, bar)) { /* a paste may open with one */
        before->echoes = true;
        stream->echoes++;
    }
    bar->echoes = before && is_echo_of(bar, before);
    stream->echoes += bar->echoes;
    stream->announced += bar->epoch_lines > (before ? before->epoch_lines : 0);
    stream->losses_within += bar->loss_within;
    stream->losses_after += bar->loss_after;
    stream->seconds += bar->seconds;
    stream->ticks += bar->count;
    stream->bars++;
    stream->latest = bar;
}

Streams *streams_gather(BarLog *log) {
    Streams *streams = g_new0(Streams, 1);
    for (guint i = 0; i < log->bars->len; i++) {
        Bar *bar = bar_at(log, i);
        if (bar->purpose != BAR_TRAINING && bar->purpose != BAR_UNLABELLED)
            continue;
        Stream *stream = streams_find(streams, bar);
        if (!stream && streams->count < MOST_STREAMS) {
            stream = &streams->all[streams->count++];
            *stream = (Stream){.format = bar->format,
                               .length = length_of(bar),
                               .labelled = bar->purpose,
                               .purpose = bar->purpose};
        }
        if (stream)
            add_bar(streams, stream, bar);
        if (stream && i + 1 == log->bars->len && bar->count > 0 && bar->count < bar->total)
            stream->seconds_left = bar->seconds / bar->count * (bar->total - bar->count);
    }
    return streams;
}

bool stream_is_two(const Stream *stream) {
    const guint least_pairs = 3;
    return stream->echoes >= least_pairs && stream->echoes >= stream->bars / 2;
}

bool streams_take_turns(const Streams *streams, guint a, guint b) {
    guint turns = MIN(streams->turns[a][b], streams->turns[b][a]);
    guint rarer = MIN(streams->all[a].bars, streams->all[b].bars);
    return turns > 0 && turns > (rarer - 1) / 2;
}
