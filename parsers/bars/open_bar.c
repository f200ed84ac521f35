/* Keeps those of a bar's drawings that measure something, and sums the bar up when it ends. */
#include "parsers/bars/open_bar.h"

#include "parsers/bars/smoothing.h"

enum {
    SHORTEST_USEFUL_ETA = 10, /* seconds: in whole seconds, a shorter one tells no pace */
    RANK_SKEW_STEPS = 3,      /* ranks that share a file draw the same bar a little out of step */
    RIVAL_STEPS = 3,          /* from one frame of another job's bar to its next */
    RIVAL_RECORDS = 256,      /* between those; after a longer silence that job has ended */
    TICKS_FOR_MEDIAN = 256,   /* a bar of epochs seldom has more */
    SETTLED_COUNTS = 2,       /* a bar that is used again opens with the label that it had */
    COUNTS_TO_TELL = 16,      /* by then, no other counter is level with the bar's by chance */
    LINES_BETWEEN_BARS = 2,   /* a bar is drawn again sooner */
    LEAST_SHARED_CLOCK = 3,   /* seconds: before that, a new bar's clock looks the same */
};

static const double COARSE_PACE = 0.2;  /* "2s/step" is further off than a validation puts it */
static const double SHARED_CLOCK = 0.8; /* ranks open their bars a moment apart */

void open_bar_init(OpenBar *open, const Drawing *drawing, const Remarks *remarks, uint32_t line) {
    *open = (OpenBar){
        .bar = {.format = drawing->format,
                .total = drawing->total,
                .epoch_remarked = remarks->epoch,
                .epoch_lines = remarks->epoch_lines,
                .restarts = remarks->restarts,
                .first_record = drawing->frame.record,
                .line = line,
                .start_clock = NAN},
        .timing = {.frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
                   .total = drawing->total,
                   .elapsed_quantum = 1,
                   .running_mean = drawing->format->shows_mean},
        .latest = {.count = -1},
        .early_epoch = NO_EPOCH,
    };
}

void open_bar_clear(OpenBar *open) {
    g_array_unref(open->timing.frames);
}

bool open_bar_resembles(const OpenBar *open, const Drawing *drawing) {
    /* tqdm drops the total once the count passes it. */
    bool overran = drawing->total == 0 && open->latest.count >= open->bar.total &&
                   drawing->frame.count > open->latest.count &&
                   drawing->frame.elapsed >= open->latest.elapsed;
    return open->bar.format == drawing->format && (open->bar.total == drawing->total || overran);
}

static bool same_figure(float a, float b) {
    return a == b || (isnan(a) && isnan(b));
}

/* With only closing frames kept, each bar is one drawing of the full count. */
static bool is_another_closing_frame(const OpenBar *open, const Drawing *drawing, Lexicon lexicon) {
    bool has_yet_to_close = open->timing.running_mean && isnan(open->latest.elapsed);
    if (drawing->frame.count < drawing->total || drawing->total == 0 || has_yet_to_close)
        return false;
    Span before = label_span(&open->before);
    if (lexicon_finds(lexicon, WORD_EVALUATION, drawing->before) !=
        lexicon_finds(lexicon, WORD_EVALUATION, before))
        return true;
    bool closed_alike =
        open->timing.running_mean && !isnan(open->latest.elapsed) &&
        span_contains(label_span(&open->after), "val_") == span_contains(drawing->after, "val_");
    /* A warning printed onto a bar's opening frame keeps that one too. */
    bool kept_both_ends = open->counts == 2 && open->timing.frames->len <= 2 &&
                          drawing->frame.record > open->latest.record + LINES_BETWEEN_BARS;
    if (open->counts > 1 && !closed_alike && !kept_both_ends)
        return false;
    int epoch = lexicon_number(lexicon, WORD_EPOCH_NUMBER, drawing->before);
    if (epoch != NO_EPOCH)
        return epoch != lexicon_number(lexicon, WORD_EPOCH_NUMBER, before);
    return drawing->frame.record > open->latest.record + 1 ||
           !same_figure(drawing->frame.elapsed, open->latest.elapsed) ||
           !same_figure(drawing->frame.pace, open->latest.pace);
}

/* Its count is behind, but its clock has run about as long. A new bar's would have started over. */
static bool is_a_slower_rank(const OpenBar *open, const Drawing *drawing) {
    const Frame *frame = &drawing->frame;
    return frame->count > open->latest.count / 2 && frame->count < open->latest.count &&
           open->latest.elapsed >= LEAST_SHARED_CLOCK &&
           frame->elapsed >= SHARED_CLOCK * open->latest.elapsed - 1;
}

bool open_bar_is_succeeded(const OpenBar *open, const Drawing *drawing, Lexicon lexicon) {
    const Frame *frame = &drawing->frame;
    bool reopens =
        open->timing.running_mean && !isnan(open->latest.elapsed) && isnan(frame->elapsed);
    if (!reopens && is_a_slower_rank(open, drawing))
        return false;
    if (reopens || frame->elapsed + 2 < open->latest.elapsed)
        return true;
    if (frame->count == open->latest.count)
        return is_another_closing_frame(open, drawing, lexicon);
    return frame->count < open->latest.count &&
           (frame->count == 0 || open->latest.count - frame->count > RANK_SKEW_STEPS ||
            (open->bar.total > 0 && open->latest.count >= open->bar.total &&
             frame->count <= open->bar.total / 2));
}

static bool lies_beside(const Frame *frame, const Frame *before) {
    return frame->count >= before->count && frame->count - before->count <= RIVAL_STEPS;
}

bool open_bar_has_rival_in(const OpenBar *open, const Drawing *drawing) {
    const Frame *frame = &drawing->frame;
    return open->rival.count > 0 && frame->record - open->rival.record <= RIVAL_RECORDS &&
           lies_beside(frame, &open->rival) && frame->elapsed >= open->rival.elapsed &&
           !lies_beside(frame, &open->latest) &&
           fabsf(frame->elapsed - open->latest.elapsed) >= LEAST_SHARED_CLOCK;
}

/* A bar that is drawn seldom could leap to the same count by itself. */
Frame open_bar_next_rival(const OpenBar *open) {
    bool is_dense = (int64_t)open->counts * RIVAL_STEPS >= open->latest.count;
    return is_dense && open->latest.count < open->bar.total ? open->latest : open->rival;
}

/* Lightning 1.6 gives its bar the next epoch's label and sets its count back, but not its clock. */
float open_bar_next_origin(const OpenBar *open, const Drawing *drawing, Lexicon lexicon) {
    float clock = open->origin + open->latest.elapsed;
    if (!(clock >= LEAST_SHARED_CLOCK && drawing->frame.elapsed >= clock) ||
        open->timing.running_mean || open->counts <= SETTLED_COUNTS ||
        open->latest.count != open->bar.total)
        return 0;
    int epoch = lexicon_number(lexicon, WORD_EPOCH_NUMBER, drawing->before);
    bool relabelled =
        epoch > open->early_epoch && open->early_epoch != NO_EPOCH &&
        epoch == lexicon_number(lexicon, WORD_EPOCH_NUMBER, label_span(&open->before));
    return relabelled || drawing->frame.count == 0 ? clock : 0;
}

Drawing open_bar_view(const OpenBar *open, const Drawing *drawing) {
    Drawing own = *drawing;
    if (open->origin > 0) {
        own.frame.elapsed -= open->origin;
        own.frame.pace = own.frame.eta = NAN; /* they are reckoned from the whole clock */
    }
    return own;
}

/* False if the frame lacks either. */
static bool mean_fits_clock(const Frame *frame) {
    double error = (double)frame->pace_quantum * frame->count;
    double seconds = (double)frame->pace * frame->count;
    return seconds + error >= frame->elapsed && seconds - error <= frame->elapsed + 1;
}

static bool may_show_overall_mean(const Drawing *drawing) {
    return drawing->final && drawing->total > 0 && drawing->frame.count >= drawing->total &&
           (isnan(drawing->frame.pace) || mean_fits_clock(&drawing->frame));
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
        return frames->len == 1 && includes_validation(open, drawing) &&
               frame->pace_quantum >= COARSE_PACE * frame->pace;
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

static void keep_frame(OpenBar *open, const Drawing *drawing) {
    BarFrames *timing = &open->timing;
    if (includes_validation(open, drawing))
        g_array_set_size(timing->frames, 0);
    g_array_append_vals(timing->frames, &drawing->frame, 1);
    timing->closed =
        timing->running_mean ? !isnan(drawing->frame.elapsed) : may_show_overall_mean(drawing);
    timing->rounded_counts |= drawing->rounded_count;
    timing->elapsed_quantum = fminf(timing->elapsed_quantum, drawing->elapsed_quantum);
}

void open_bar_take(OpenBar *open, const Drawing *drawing, Lexicon lexicon) {
    const Frame *frame = &drawing->frame;
    if (is_measurement(open, drawing)) {
        keep_frame(open, drawing);
    } else if (frame->count == open->latest.count && !open->timing.running_mean) {
        open->redraws = true;
        /* A closing frame that follows shows that the frame before was an ordinary one. */
        open->timing.closed &=
            open->timing.frames->len == 1 || same_figure(frame->pace, open->latest.pace);
    }
    /* The versions of Keras that count samples show no pace until they close. */
    if (frame->count != drawing->total && !(open->timing.running_mean && !isnan(frame->pace)))
        open->bar.divisor = common_divisor(frame->count, open->bar.divisor);
    if (frame->count != open->latest.count && open->counts++ == SETTLED_COUNTS)
        open->early_epoch = label_epoch(lexicon, drawing->before, drawing->after);
    if (frame->count != open->latest.count && open->counts == COUNTS_TO_TELL)
        open->counts_episodes =
            abs(lexicon_number(lexicon, WORD_EPISODE_NUMBER, drawing->line) - frame->count) <= 1;
    open->latest = *frame;
    label_set(&open->before, drawing->before);
    label_set(&open->after, drawing->after);
    label_set(&open->figures, drawing->figures);
}

static void read_labels(OpenBar *open, Lexicon lexicon) {
    Bar *bar = &open->bar;
    Span before = label_span(&open->before);
    Span after = label_span(&open->after);
    int epoch = label_epoch(lexicon, before, after);
    bar->purpose = label_purpose(lexicon, bar->format, before, after);
    bar->unit = bar->format->unit != UNIT_STEP ? bar->format->unit
                                               : label_unit(lexicon, label_span(&open->figures));
    bar->unit = open->counts_episodes ? UNIT_EPISODE : bar->unit;
    bar->spans_epochs = open->early_epoch != NO_EPOCH && epoch > open->early_epoch + 1;
    bar->epoch = bar->spans_epochs ? NO_EPOCH : lexicon_number(lexicon, WORD_EPOCH_NUMBER, before);
    if (bar->spans_epochs && abs(epoch - bar->count) <= 1 && bar->purpose != BAR_EVALUATION)
        bar->purpose = BAR_EPOCHS;
}

/* What Keras's closing frame adds to the frames before is their last steps, then validation. */
static void divide_closing_time(Bar *bar, Frame closing, GArray *intervals) {
    Interval rest = g_array_index(intervals, Interval, intervals->len - 1);
    double left = closing.elapsed - bar->seconds;
    double training = fmin(bar->seconds * (bar->count - rest.step) / rest.step, left);
    if (!(left > 1))
        return;
    bar->validation_seconds = left > training + 1 ? left - training : 0;
    if (training > 1) {
        rest.steps = bar->count - rest.step;
        rest.step = rest.epoch_step = bar->count;
        rest.record = closing.record;
        rest.seconds = (float)training;
        rest.clock += training;
        rest.resolution = 1;
        rest.flags = 0;
        g_array_append_val(intervals, rest);
        bar->seconds += training;
        bar->end_interval++;
    }
}

/* Old Keras takes 62.5 steps an epoch, shows 62 and runs 63. The ETA falls to zero at the 62.5. */
static float fraction_of_total(const BarFrames *bar) {
    if (bar->frames->len == 0)
        return 0;
    const Frame *middle = frame_at(bar, bar->frames->len / 2);
    const Frame *last = frame_at(bar, bar->frames->len - 1);
    float pace = (middle->eta - last->eta) / (float)(last->count - middle->count);
    return fminf(fmaxf(last->eta / pace - (float)(bar->total - last->count), 0), 1);
}

static double usual_tick(const Bar *bar, const GArray *intervals) {
    g_autoptr(GArray) ticks = values_new();
    for (guint i = bar->first_interval;
         i < MIN(bar->end_interval, bar->first_interval + TICKS_FOR_MEDIAN); i++) {
        const Interval *interval = &g_array_index(intervals, Interval, i);
        values_add(ticks, (double)interval->seconds / interval->steps);
    }
    return quantile_of(ticks, 0.5);
}

void open_bar_finish(OpenBar *open, Lexicon lexicon, double misfit[SMOOTHING_COUNT],
                     GArray *intervals) {
    Bar *bar = &open->bar;
    bar->count = open->latest.count;
    bar->last_record = open->latest.record;
    if (open->timing.rounded_counts || open->counts <= SETTLED_COUNTS ||
        lexicon_finds(lexicon, WORD_STEP_BAR, label_span(&open->figures)))
        bar->divisor = 0;
    read_labels(open, lexicon);
    if (open->timing.running_mean && bar->count == bar->total + 1)
        open->timing.fraction = fraction_of_total(&open->timing);
    bar->first_interval = intervals->len;
    if (open->timing.frames->len > 0)
        bar->basis = bar_time_steps(&open->timing, misfit, intervals);
    bar->end_interval = intervals->len;
    for (guint i = bar->first_interval; i < bar->end_interval; i++)
        bar->seconds += g_array_index(intervals, Interval, i).seconds;
    bar->usual_tick = usual_tick(bar, intervals);
    bar->clocks_agree = bar->basis == BASIS_BAR_RATE || mean_fits_clock(&open->latest);
    if (open->timing.running_mean && !open->timing.closed && bar->seconds > 0)
        divide_closing_time(bar, open->latest, intervals);
}
