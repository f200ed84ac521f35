/* Settles what bars are for by what they do: how they nest, recur and take turns. */
#include "parsers/bars/choice.h"

#include "parsers/bars/streams.h"

enum {
    LEAST_BARE_STEPS = 3,  /* a shorter bar with no label could be anything */
    LEAST_EPOCHS = 3,      /* a bar that recurs less often may only be once for each data set */
    LEAST_LINES_A_BAR = 3, /* fewer may be its own summary and its validation */
    OVERWHELMING = 10,     /* times as long: then a stream outweighs another's words */
};

static const double FASTEST_BARE_STEP = 5e-4; /* seconds: a faster loop prepares data */
/* Of an epoch's time: a bar that takes less is its validation, and the training has none. */
static const double LEAST_TRAINING_SHARE = 1.0 / 3;

static bool is_candidate(const Bar *bar) {
    return bar->purpose == BAR_TRAINING || bar->purpose == BAR_UNLABELLED;
}

/* "Training Epoch" may be the label of one epoch's steps. Then lines name a new epoch for each. */
static void settle_epoch_labels(BarLog *log) {
    const Bar *before = NULL;
    guint bars = 0;
    guint advances = 0;
    for (guint i = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        if (bar->purpose != BAR_EPOCHS)
            continue;
        bars++;
        advances += before && bar->epoch_remarked == before->epoch_remarked + 1;
        before = bar;
    }
    for (guint i = 0; 2 * advances >= bars && i < log->bars->len; i++) {
        if (bar_at(log, i)->purpose == BAR_EPOCHS)
            bar_at(log, i)->purpose = BAR_TRAINING;
    }
}

/* A bar with about one inner bar to each of its steps counts epochs. Rarer inner bars evaluate. */
static void settle_nesting(BarLog *log) {
    for (guint i = 0; i < log->bars->len; i++) {
        Bar *outer = bar_at(log, i);
        guint end = i + 1;
        guint inner = 0;
        for (; is_candidate(outer) && end < log->bars->len &&
               bar_at(log, end)->first_record < outer->last_record;
             end++) {
            inner += is_candidate(bar_at(log, end)) && bar_at(log, end)->total != outer->total;
        }
        if (inner > 0 && inner >= (guint)outer->count / 2) {
            outer->purpose = BAR_EPOCHS;
            continue;
        }
        for (guint j = i + 1; j < end; j++) {
            if (bar_at(log, j)->purpose == BAR_UNLABELLED && bar_at(log, j)->total != outer->total)
                bar_at(log, j)->purpose = BAR_EVALUATION;
        }
    }
}

/* Keras's evaluate() draws the bar that fit() draws, but no line announces an epoch for it. */
static void settle_unannounced(BarLog *log) {
    const Bar *fit = NULL;
    bool epochs_advance = false;
    for (guint i = 0; i < log->bars->len; i++) {
        Bar *bar = bar_at(log, i);
        if (bar->purpose != BAR_TRAINING || !bar->format->shows_mean)
            continue;
        bool follows = fit && fit->epoch_remarked != NO_EPOCH && fit->restarts == bar->restarts;
        epochs_advance |= follows && bar->epoch_remarked == fit->epoch_remarked + 1;
        if (follows && bar->epoch_remarked == fit->epoch_remarked && !bar_was_abandoned(fit) &&
            (bar->epoch_lines == fit->epoch_lines || bar->epoch_remarked > 1) &&
            (epochs_advance || bar->total != fit->total)) {
            bar->purpose = BAR_EVALUATION;
        } else {
            fit = bar;
        }
    }
}

static double seconds_with_purpose(const BarLog *log, BarPurpose purpose) {
    double seconds = 0;
    for (guint i = 0; i < log->bars->len; i++)
        seconds += bar_at(log, i)->purpose == purpose ? bar_at(log, i)->seconds : 0;
    return seconds;
}

static bool may_train(const Stream *stream) {
    return stream->purpose == BAR_TRAINING ||
           (stream->purpose == BAR_UNLABELLED && stream->ticks >= LEAST_BARE_STEPS * stream->bars &&
            stream->seconds >= stream->ticks * FASTEST_BARE_STEP);
}

/* A loop trains and then evaluates, so the later stream needs more than its length to win. */
static bool later_trains(const Stream *early, const Stream *late) {
    if (early->purpose != late->purpose)
        return late->purpose == BAR_TRAINING && early->seconds <= OVERWHELMING * late->seconds;
    return late->seconds / late->bars > early->seconds / early->bars &&
           (late->ticks / late->bars > early->ticks / early->bars || late->bars > 2 * early->bars);
}

/* Of streams that take turns, one trains and the others evaluate. */
static void settle_turns(Streams *streams) {
    for (guint late = 1; late < streams->count; late++) {
        for (guint early = 0; early < late; early++) {
            Stream *a = &streams->all[early];
            Stream *b = &streams->all[late];
            if (may_train(a) && may_train(b) && streams_take_turns(streams, early, late))
                (later_trains(a, b) ? a : b)->purpose = BAR_EVALUATION;
        }
    }
}

static bool comes_each_epoch(const Stream *stream) {
    return stream->bars >= LEAST_EPOCHS && stream->announced > stream->bars / 2;
}

static bool is_likelier(const Stream *stream, const Stream *rival) {
    return comes_each_epoch(stream) != comes_each_epoch(rival)
               ? comes_each_epoch(stream)
               : stream->seconds + stream->seconds_left > rival->seconds + rival->seconds_left;
}

/* Unlabelled bars train if losses are printed as they run. Else the likeliest stream may. */
static void settle_unlabelled(Streams *streams, double epoch_seconds) {
    Stream *best = NULL;
    double training_seconds = 0;
    for (Stream *stream = streams->all; stream < streams->all + streams->count; stream++) {
        if (may_train(stream) && stream->losses_within > stream->bars / 2)
            stream->purpose = BAR_TRAINING;
        if (stream->purpose == BAR_TRAINING) {
            training_seconds += stream->seconds;
        } else if (may_train(stream) && (epoch_seconds == 0 || stream->bars > 1) &&
                   (!best || is_likelier(stream, best))) {
            best = stream;
        }
    }
    bool only_prepares =
        best && training_seconds > 0 && best->bars < LEAST_EPOCHS && best->losses_after == 0;
    if (best && !only_prepares && best->seconds > OVERWHELMING * training_seconds &&
        best->seconds >= LEAST_TRAINING_SHARE * epoch_seconds) {
        best->purpose = BAR_TRAINING;
        best->bare = true;
        best->guessed = best->losses_after <= best->bars / 2 && !comes_each_epoch(best);
    }
}

static void settle_streams(BarLog *log) {
    g_autofree Streams *streams = streams_gather(log);
    settle_turns(streams);
    settle_unlabelled(streams, seconds_with_purpose(log, BAR_EPOCHS));
    bool training_began = false;
    for (guint i = 0; i < log->bars->len; i++) {
        Bar *bar = bar_at(log, i);
        const Stream *stream = streams_find(streams, bar);
        if (stream) {
            bar->purpose = bar->echoes && stream_is_two(stream) ? BAR_EVALUATION : stream->purpose;
            bar->bare = stream->bare;
            bar->guessed = stream->guessed;
        }
        if (bar->purpose == BAR_UNLABELLED)
            bar->purpose = training_began ? BAR_EVALUATION : BAR_CHORE;
        training_began |= bar->purpose == BAR_TRAINING || bar->purpose == BAR_EPOCHS;
    }
}

static const Bar *first_with_purpose(const BarLog *log, BarPurpose purpose) {
    for (guint i = 0; i < log->bars->len; i++) {
        if (bar_at(log, i)->purpose == purpose)
            return bar_at(log, i);
    }
    return NULL;
}

const Bar *bar_choice_settle(BarLog *log, bool by_user) {
    for (guint i = 0; by_user && i < log->bars->len; i++) {
        Bar *bar = bar_at(log, i);
        bar->purpose = bar->chosen                      ? BAR_TRAINING
                       : bar->purpose == BAR_EVALUATION ? BAR_EVALUATION
                                                        : BAR_CHORE;
    }
    if (!by_user) {
        settle_epoch_labels(log);
        settle_nesting(log);
        settle_unannounced(log);
        settle_streams(log);
    }
    const Bar *first = first_with_purpose(log, BAR_TRAINING);
    return first ? first : first_with_purpose(log, BAR_EPOCHS);
}

/* A paste lacks the lines of the ticks before its first frame, so those do not count. */
static double training_ticks(const BarLog *log) {
    double ticks = 0;
    for (guint i = 0; i < log->bars->len; i++)
        ticks += bar_at(log, i)->purpose == BAR_TRAINING ? bar_at(log, i)->count : 0;
    const Bar *first = bar_at(log, 0);
    if (first->purpose == BAR_TRAINING && first->end_interval - first->first_interval > 1)
        ticks -= g_array_index(log->intervals, Interval, first->first_interval).steps - 1;
    return ticks;
}

void bar_choice_heed_lines(BarLog *log, const Timeline *by_lines) {
    if (by_lines->unit != UNIT_STEP ||
        by_lines->steps->len < LEAST_LINES_A_BAR * training_ticks(log))
        return;
    for (guint i = 0; i < log->bars->len; i++) {
        if (bar_at(log, i)->purpose == BAR_TRAINING)
            bar_at(log, i)->purpose = BAR_EPOCHS;
    }
}

/* Whether the lines are too many to sum the training bars up, and mostly lie outside them. */
static bool lines_stand_apart(const BarLog *log, const GArray *lines) {
    const Interval *all = (const Interval *)lines->data;
    guint bars = 0;
    guint within = 0;
    for (guint i = 0, next = 0; i < log->bars->len; i++) {
        const Bar *bar = bar_at(log, i);
        if (bar->purpose != BAR_TRAINING)
            continue;
        guint before = next;
        for (; next < lines->len && all[next].record <= bar->last_record; next++)
            within += all[next].record >= bar->first_record;
        bars += next > before || bars == 0; /* those with no line between them count as one */
    }
    return lines->len >= LEAST_LINES_A_BAR * bars && within < lines->len / 2;
}

/* Then their total says nothing of how long the training took. */
static bool time_few_of_their_steps(const GArray *lines) {
    const Interval *middle = &g_array_index(lines, Interval, lines->len / 2);
    return lines->len > 2 && middle->step - middle[-1].step > 2 * middle->steps;
}

bool bar_choice_beats_lines(const BarLog *log, const Bar *first, const Timeline *by_lines) {
    const GArray *lines = by_lines->steps;
    if (lines->len == 0 || (by_lines->trust == TRUST_GUESSED && first->format->shows_mean))
        return true; /* Keras's bar is surely the training, and those lines are a guess */
    bool by_epoch = by_lines->unit == UNIT_EPOCH;
    if (first->purpose == BAR_EPOCHS)
        return by_epoch && first->end_interval - first->first_interval > lines->len;
    if (by_lines->basis == BASIS_THROUGHPUT) /* it has no seconds to set against the bar's */
        return !first->bare || !lines_stand_apart(log, lines);
    double share = seconds_with_purpose(log, BAR_TRAINING) / intervals_total_seconds(lines);
    /* A bar that says nothing, and runs while the training lines are silent, does other work. */
    bool stands_apart = first->bare && lines_stand_apart(log, lines);
    if (stands_apart && time_few_of_their_steps(lines))
        return false;
    return share >= (stands_apart ? OVERWHELMING : by_epoch ? 1.0 / OVERWHELMING : 0.5);
}
