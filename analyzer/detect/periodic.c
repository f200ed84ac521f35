/* Spikes that recur: first those that the log announces, then those that only a period ties. */
#include "analyzer/detect/detectors.h"
#include "analyzer/detect/period.h"

enum {
    MOST_PERIODS = 2,
    SURE_HITS = 5
};

static const double LOG_ODDS_NEEDED = -11.5; /* one in 100,000 */
static const double LEAST_HIT_RATE = 0.45;   /* of the trials that chance would miss */
static const double GLARING_RATIO = 5; /* three evenly spaced spikes this high need no statistics */
static const double OVERLONG_PAUSE = 5; /* times the usual one: more than the work announced */
static const double MOST_WAITS_A_PERIOD = 2;
static const double COINCIDENCE = 0.75;

static Spike *member(const Series *series, const GArray *members, guint m) {
    return series_spike(series, g_array_index(members, guint, m));
}

static double usual_excess(const Series *series, const GArray *members) {
    g_autoptr(GArray) values = values_new();
    for (guint m = 0; m < members->len; m++)
        values_add(values, member(series, members, m)->left);
    return quantile_of(values, 0.45);
}

/* The unclaimed spikes during which `heard` was announced, or, for 0, all of them. */
static GArray *unclaimed(const Series *series, uint8_t heard) {
    GArray *members = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint s = 0; s < series->spikes->len; s++) {
        const Spike *spike = series_spike(series, s);
        if (spike->left == spike->excess && (!heard || series->heard[spike->index] & heard))
            g_array_append_val(members, s);
    }
    return members;
}

static guint count_heard(const Series *series, uint8_t heard) {
    guint count = 0;
    for (guint i = 0; i < series->count; i++)
        count += (series->heard[i] & heard) != 0;
    return count;
}

static Pattern *describe(const Series *series, const GArray *members, Period period) {
    g_autoptr(GArray) paces = values_new();
    Mean data = {0};
    guint focus = 0;
    for (guint m = 0; m < members->len; m++) {
        const Spike *spike = member(series, members, m);
        const Interval *interval = &series->at[spike->index];
        values_add(paces, series->pace[spike->index]);
        mean_add(&data, spike_data_share(series, spike), spike->excess);
        if (m <= members->len / 2 && (!focus || !(interval->flags & STARTS_EPOCH)))
            focus = spike->index;
    }
    Pattern *pattern =
        series_add_pattern(series, PATTERN_PERIODIC, member(series, members, 0)->index,
                           member(series, members, members->len - 1)->index, focus);
    double pace = quantile_of(paces, 0.5);
    pattern->figures.period_steps = period.steps;
    pattern->figures.count = members->len;
    pattern->figures.healthy_pace = pace;
    pattern->figures.slow_pace = pace + usual_excess(series, members);
    pattern->figures.data_share = mean_of(data);
    pattern->figures.tentative = period.hits < SURE_HITS - 1;
    return pattern;
}

static void note_announcement(const Series *series, Pattern *pattern, const char *name) {
    const Mark *mark = series_mark_in(series, pattern->focus, name);
    pattern->figures.announced = name;
    if (mark) {
        pattern->record = mark->record;
        pattern->figures.line = mark->line;
    }
}

/* A timestamp on the line that reports the result shows when the evaluation was over. */
static double evaluation_seconds(const Series *series, const Spike *spike, double usual) {
    const Interval *interval = &series->at[spike->index];
    const Mark *mark = series_mark_in(series, spike->index, "evaluation");
    const Mark *saving = series_mark_in(series, spike->index, "checkpoint");
    double most = spike->left > OVERLONG_PAUSE * usual ? usual : spike->left;
    if (!mark || !mark->concludes || (saving && saving->record > mark->record))
        return most;
    double after = clock_since(mark->time_of_day, interval->clock);
    double steps_after = interval->flags & STARTS_EPOCH
                             ? fmin(interval->epoch_step + 1, interval->steps)
                             : interval->steps;
    double unexplained = after - steps_after * series->pace[spike->index] - interval->resolution;
    return after <= interval->seconds + interval->resolution
               ? fmin(spike->left - fmax(unexplained, 0), most)
               : most;
}

/* Lines that come with most steps, or with a starved loader's spikes by chance, explain nothing. */
static bool explains(const Series *series, const GArray *members, uint8_t heard) {
    if (members->len == 0 ||
        (series->count >= FEW_INTERVALS && count_heard(series, heard) > series->count / 2 &&
         !(series->at[member(series, members, 0)->index].flags & STARTS_EPOCH)))
        return false;
    g_autoptr(GArray) all = unclaimed(series, 0);
    return all->len < 3 * members->len ||
           usual_excess(series, members) > 1.5 * usual_excess(series, all) ||
           heard == HEARD_EVALUATION;
}

static void claim_announced(Series *series, uint8_t heard, const char *name) {
    g_autoptr(GArray) members = unclaimed(series, heard);
    if (!explains(series, members, heard))
        return;
    Period period = period_find(series, members);
    bool regular = period.hits >= 1 && period.hits >= LEAST_HIT_RATE * period.trials;
    bool evaluates = heard == HEARD_EVALUATION;
    bool between_epochs =
        series->at[member(series, members, members->len / 2)->index].flags & STARTS_EPOCH;
    Pattern *pattern =
        regular && !(evaluates && between_epochs) ? describe(series, members, period) : NULL;
    if (pattern)
        note_announcement(series, pattern, name);
    double usual = usual_excess(series, members);
    for (guint m = 0; (pattern || evaluates) && m < members->len; m++) {
        Spike *spike = member(series, members, m);
        double seconds = evaluates ? evaluation_seconds(series, spike, usual)
                         : spike->left > OVERLONG_PAUSE * usual ? usual
                                                                : spike->left;
        series_claim(series, pattern ? &pattern->lost : &series->evaluation, spike, seconds, 1);
        if (pattern)
            series_note_slow(series, pattern, spike->index);
    }
}

/* A line about saving may be printed one step line before the time shows, or one after. */
static void attach_to_nearest_spike(Series *series, uint8_t heard) {
    for (guint s = 0; s < series->spikes->len; s++) {
        guint i = series_spike(series, s)->index;
        bool before = i > 0 && series->heard[i - 1] & heard &&
                      !(s > 0 && series_spike(series, s - 1)->index == i - 1);
        bool after = i + 1 < series->count && series->heard[i + 1] & heard &&
                     !(s + 1 < series->spikes->len && series_spike(series, s + 1)->index == i + 1);
        if ((before || after) && !(series->heard[i] & heard) && !series_opens_epoch(series, i)) {
            series->heard[before ? i - 1 : i + 1] &= (uint8_t)~heard;
            series->heard[i] |= heard;
        }
    }
}

void detect_announced(Series *series) {
    claim_announced(series, HEARD_EVALUATION, "evaluation");
    attach_to_nearest_spike(series, HEARD_CHECKPOINT);
    claim_announced(series, HEARD_CHECKPOINT, "checkpoint");
}

static bool is_real(const Series *series, const GArray *members, Period period) {
    if (period.hits < 2 ||
        period.hits < (period.chance + LEAST_HIT_RATE * (1 - period.chance)) * period.trials)
        return false;
    double ratio = period.hits >= SURE_HITS ? GLARING_RATIO / 2 : GLARING_RATIO;
    bool glaring = period.hits == period.trials && period.steps >= 3 * series->stride;
    for (guint m = 0; glaring && m < members->len; m++) {
        const Spike *spike = member(series, members, m);
        glaring = spike->excess >=
                  (ratio - 1) * series->pace[spike->index] * series->at[spike->index].steps;
    }
    return glaring || period.log_odds < LOG_ODDS_NEEDED;
}

/* A log of every k-th step shows a shorter period as a common multiple of it and k. Returns how
 * many spikes each one that was seen stands for. */
static double resolve_alias(const Series *series, Pattern *pattern, int period) {
    int shortest = 0;
    g_autoptr(GString) consistent = g_string_new(NULL);
    for (int steps = 2; series->stride > 1 && steps < MIN(period, 65); steps++) {
        if (is_plausible_worker_count(steps) && period_could_alias(series, steps, period)) {
            shortest = shortest ? shortest : steps;
            g_string_append_printf(consistent, "%s%d", consistent->len ? " or " : "", steps);
        }
    }
    bool by_workers = series->stride > 1 && series->workers < period &&
                      period_could_alias(series, series->workers, period);
    if (!by_workers && (!shortest || !series->sampled))
        return 1;
    pattern->figures.seen_period = period;
    if (by_workers) {
        pattern->figures.period_steps = series->workers;
    } else {
        pattern->figures.aliases = g_intern_string(consistent->str);
    }
    return series->sampled ? (double)period / (by_workers ? series->workers : shortest) : 1;
}

static bool logging_coincides(const Series *series, const GArray *members) {
    guint together = 0;
    for (guint m = 0; m < members->len; m++)
        together += (series->heard[member(series, members, m)->index] & HEARD_LOGGING) != 0;
    return together >= COINCIDENCE * members->len &&
           count_heard(series, HEARD_LOGGING) < series->count * 0.6;
}

/* Where the period holds most spikes, it also takes the like-sized rest: a wait split in two. */
static GArray *followers(const Series *series, const GArray *members, Period period) {
    g_autofree bool *in_step = g_new0(bool, members->len);
    period_mark(series, members, period.steps, in_step);
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint m = 0; m < members->len; m++) {
        if (in_step[m])
            g_array_append_val(chain, g_array_index(members, guint, m));
    }
    double usual = usual_excess(series, chain);
    bool takes_rest = period.hits >= SURE_HITS && is_plausible_worker_count(period.steps);
    GArray *taken = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint m = 0; m < members->len; m++) {
        const Spike *spike = member(series, members, m);
        bool opens = series_opens_epoch(series, spike->index) ||
                     series->at[spike->index].flags & STARTS_ATTEMPT;
        if (!opens && (in_step[m] || (takes_rest && spike->left <= 2 * usual)))
            g_array_append_val(taken, g_array_index(members, guint, m));
    }
    return taken;
}

/* The widest gap between the spikes' sizes, if it is clear; else a size that halves their number.
 */
static double size_to_exceed(const Series *series, const GArray *members) {
    g_autoptr(GArray) sizes = values_new();
    for (guint m = 0; m < members->len; m++)
        values_add(sizes, member(series, members, m)->left);
    double cut = 1.5 * quantile_of(sizes, 0.45);
    double widest = GLARING_RATIO;
    double below = quantile_of(sizes, 0);
    for (int eighth = 1; eighth <= 5; eighth++) {
        double above = quantile_of(sizes, eighth / 8.0);
        if (above > widest * below) {
            widest = above / below;
            cut = sqrt(above * below);
        }
        below = above;
    }
    return cut;
}

/* Small spikes of noise can hide the rhythm of the large ones. */
static Period find_among_largest(const Series *series, GArray *members) {
    for (;;) {
        Period period = period_find(series, members);
        if (is_real(series, members, period))
            return period;
        double cut = size_to_exceed(series, members);
        guint kept = 0;
        for (guint m = 0; m < members->len; m++) {
            if (member(series, members, m)->left > cut)
                g_array_index(members, guint, kept++) = g_array_index(members, guint, m);
        }
        g_array_set_size(members, kept);
        if (kept < 3)
            return (Period){0};
    }
}

bool detect_loader_rhythm(const Series *series) {
    g_autoptr(GArray) members = unclaimed(series, 0);
    Period period = members->len >= 3 ? period_find(series, members) : (Period){0};
    double steps = 0;
    for (guint i = 0; i < series->count; i++)
        steps += series_span(series, i);
    return is_real(series, members, period) && is_plausible_worker_count(period.steps) &&
           period.hits >= 0.6 * members->len &&
           (double)members->len * period.steps <= MOST_WAITS_A_PERIOD * steps;
}

static Pattern *claim_period(Series *series) {
    g_autoptr(GArray) members = unclaimed(series, 0);
    Period period = members->len >= 3 ? find_among_largest(series, members) : (Period){0};
    g_autoptr(GArray) taken = period.steps ? followers(series, members, period) : NULL;
    if (!taken || taken->len < 2 || taken->len < period.hits / 2)
        return NULL; /* else these are epoch starts */
    Pattern *pattern = describe(series, taken, period);
    double times = 1;
    if (period.steps != series->workers && logging_coincides(series, taken)) {
        note_announcement(series, pattern, "logging");
    } else {
        times = resolve_alias(series, pattern, period.steps);
    }
    double most = OVERLONG_PAUSE * usual_excess(series, taken);
    for (guint m = 0; m < taken->len; m++)
        series_claim(series, &pattern->lost, member(series, taken, m), most, times);
    return pattern;
}

/* An interval of many steps holds its waits without standing out, and would pass for a slower pace.
 */
static void claim_blurred_waits(Series *series, Pattern *loader, int period) {
    g_autoptr(GArray) paces = values_new();
    for (guint i = 0; i < series->count; i += 1 + series->count / 4096) {
        if (series->at[i].steps * 2 <= period)
            values_add(paces, series->pace[i]);
    }
    double healthy = quantile_of(paces, 0.4);
    double wait = loader->figures.slow_pace - loader->figures.healthy_pace;
    for (guint i = 0; paces->len >= FEW_INTERVALS && i < series->count; i++) {
        double beyond = fmin(series->pace[i] - healthy, 1.5 * wait / period);
        if (series->at[i].steps * 2 > period && beyond > 0.15 * healthy) {
            series_charge_pace(series, &loader->lost, i, beyond * series_span(series, i));
            series->pace[i] -= (float)beyond;
        }
    }
}

static bool is_epoch_length(const Series *series, guint within, int steps) {
    guint to = within + 1;
    while (to < series->count && !(series->at[to].flags & STARTS_EPOCH))
        to++;
    return to < series->count &&
           series->at[to].step - series->at[to].epoch_step -
                   (series->at[within].step - series->at[within].epoch_step) ==
               steps;
}

Pattern *detect_periodic(Series *series) {
    Pattern *loader = NULL;
    for (int round = 0; round < MOST_PERIODS; round++) {
        Pattern *pattern = claim_period(series);
        if (!pattern)
            break;
        int period = (int)pattern->figures.period_steps;
        double data_share = pattern->figures.data_share;
        bool plausible = (is_plausible_worker_count(period) || pattern->figures.aliases) &&
                         !is_epoch_length(series, pattern->focus, period);
        bool fits = isnan(data_share) ? period == series->workers || plausible : data_share >= 0.5;
        pattern->figures.plausible_workers = plausible;
        if (!loader && fits && !pattern->figures.announced) {
            loader = pattern;
            claim_blurred_waits(series, loader, period);
        }
    }
    return loader;
}
