/* What is known of a series before any detector runs, and the look-ups that they share. */
#include "analyzer/detect/series.h"

enum {
    FIRST_STEPS = 2, /* timestamps cannot time the very first */
    NOISE_LAGS = 3   /* a short period inflates the differences at some lags, but not at each */
};

static const double QUIET_SHARE = 0.4; /* of the differences: spikes may be in half of them */
static const double QUIET_DEVIATIONS = 0.742; /* that quantile, for normal noise */
static const double CLOCK_TICK = 1;           /* seconds; telemetry cannot show a shorter gap */

static void count_steps_and_attempts(Series *series) {
    for (guint i = 1, from = 0; i <= series->count; i++) {
        series->logged_steps += series->at[i - 1].steps;
        if (i == series->count || series->at[i].flags & STARTS_ATTEMPT) {
            g_array_append_vals(series->attempts, &(Attempt){from, i, NAN}, 1);
            from = i;
        }
    }
}

static uint8_t heard_bit(const char *name) {
    return g_str_equal(name, "evaluation")   ? HEARD_EVALUATION
           : g_str_equal(name, "checkpoint") ? HEARD_CHECKPOINT
           : g_str_equal(name, "logging")    ? HEARD_LOGGING
                                             : 0;
}

static void hear_marks(Series *series) {
    const GArray *marks = series->timeline->marks;
    for (guint m = 0, i = 0; m < marks->len; m++) {
        const Mark *mark = &g_array_index(marks, Mark, m);
        while (i < series->count && series->at[i].record <= mark->record)
            i++;
        if (i < series->count && !(series->at[i].flags & OWN_CLOCK))
            series->heard[i] |= heard_bit(mark->name);
    }
}

static void measure_stride(Series *series) {
    g_autoptr(GArray) strides = values_new();
    guint gaps = 0;
    for (guint i = 1; i < series->count; i = series_next_sample(series, i)) {
        double since = (double)series->at[i].step - series->at[i - 1].step;
        if (since > 0) {
            values_add(strides, since);
            gaps += since > series->at[i].steps;
        }
    }
    series->stride = strides->len ? (int)quantile_of(strides, 0.5) : 1;
    series->sampled = gaps * 2 > strides->len;
}

/* From the smaller differences, at the lag that has the smallest. */
double series_measure_noise(const Series *series) {
    double noise = INFINITY;
    g_autoptr(GArray) ratios = values_new();
    for (guint lag = 1; lag <= NOISE_LAGS; lag++) {
        g_array_set_size(ratios, 0);
        for (guint i = lag, s = 0, t = 0; i < series->count; i = series_next_sample(series, i)) {
            if (series_spike_at(series, i, &s) || series_spike_at(series, i - lag, &t))
                continue;
            double a = interval_pace(&series->at[i]);
            double b = interval_pace(&series->at[i - lag]);
            values_add(ratios, MAX(a, b) / MIN(a, b));
        }
        if (ratios->len >= FEW_INTERVALS || series->spikes->len == 0)
            noise = fmin(noise, log(quantile_of(ratios, QUIET_SHARE)) / QUIET_DEVIATIONS);
    }
    return isfinite(noise) ? noise : series->noise;
}

Series *series_new(const Timeline *timeline, int workers, GPtrArray *patterns) {
    Series *series = g_new(Series, 1);
    guint count = timeline->steps->len;
    g_assert(count > 0);
    *series = (Series){.timeline = timeline,
                       .at = (const Interval *)timeline->steps->data,
                       .count = count,
                       .pace = g_new(float, count),
                       .level = g_new(float, count),
                       .heard = g_new0(uint8_t, count),
                       .spikes = g_array_new(FALSE, FALSE, sizeof(Spike)),
                       .attempts = g_array_new(FALSE, FALSE, sizeof(Attempt)),
                       .workers = workers,
                       .patterns = patterns};
    count_steps_and_attempts(series);
    hear_marks(series);
    measure_stride(series);
    series->noise = series_measure_noise(series);
    return series;
}

void series_free(Series *series) {
    if (series) {
        g_free(series->pace);
        g_free(series->level);
        g_free(series->ramp);
        g_free(series->heard);
        g_array_unref(series->spikes);
        g_array_unref(series->attempts);
        g_free(series);
    }
}

bool series_opens_epoch(const Series *series, guint i) {
    bool next_opens_one = i + 1 < series->count && series->at[i + 1].flags & STARTS_EPOCH;
    bool last_opened_one = i > 0 && series->at[i - 1].flags & STARTS_EPOCH;
    return series->at[i].flags & STARTS_EPOCH && !next_opens_one &&
           !(last_opened_one && i + 1 == series->count);
}

bool series_shows_start(const Series *series, const Attempt *attempt) {
    const Interval *first = &series->at[attempt->from];
    return series->timeline->unit != UNIT_EPOCH &&
           (first->flags & STARTS_EPOCH || interval_first_step(first) <= FIRST_STEPS);
}

guint series_count_heard(const Series *series, uint8_t heard) {
    guint count = 0;
    for (guint i = 0; i < series->count; i++)
        count += (series->heard[i] & heard) != 0;
    return count;
}

const Mark *series_mark_in(const Series *series, guint i, const char *name) {
    const GArray *marks = series->timeline->marks;
    guint end = 0;
    for (guint high = marks->len; end < high;) {
        guint middle = end + (high - end) / 2;
        if (g_array_index(marks, Mark, middle).record < series->at[i].record) {
            end = middle + 1;
        } else {
            high = middle;
        }
    }
    while (end-- > 0 &&
           (i == 0 || g_array_index(marks, Mark, end).record >= series->at[i - 1].record)) {
        const Mark *mark = &g_array_index(marks, Mark, end);
        if (name ? g_str_equal(mark->name, name) : mark->message)
            return mark;
    }
    return NULL;
}

Pattern *series_add_pattern(const Series *series, PatternKind kind, guint first, guint last,
                            guint focus) {
    Pattern *pattern = pattern_add(series->patterns, kind);
    pattern->from_log = true;
    pattern->first = first;
    pattern->last = last;
    pattern->focus = focus;
    return pattern;
}

Pattern *series_add_steady_pattern(const Series *series, PatternKind kind) {
    return series_add_pattern(series, kind, 0, series->count - 1, series->count / 2);
}

void series_note_announcement(const Series *series, Pattern *pattern, const char *name) {
    const Mark *mark = series_mark_in(series, pattern->focus, name);
    pattern->figures.announced = name;
    if (mark)
        pattern_cite(pattern, mark->record, mark->line);
}

void series_note_slow(const Series *series, Pattern *pattern, guint i) {
    const Interval *interval = &series->at[i];
    if (isnan(interval->clock))
        return;
    Window window = {interval->clock - interval_pace(interval) * series_span(series, i),
                     interval->clock};
    Window *last =
        pattern->slow->len ? &g_array_index(pattern->slow, Window, pattern->slow->len - 1) : NULL;
    if (last && window.from <= last->to + CLOCK_TICK && window.to >= last->to) {
        last->to = window.to;
    } else {
        g_array_append_val(pattern->slow, window);
    }
}
