/* Adds up the small patterns, the spikes that none has claimed, and the time by which each attempt
 * fell behind its own best spell. */
#include "analyzer/detect/slack.h"

#include "parsers/model/values.h"
#include "rules/severity.h"

enum {
    SPELLS = 10,     /* in an attempt */
    LEAST_SPELL = 3, /* intervals */
    MANY_SPIKES = 8  /* in sampled steps: then the steps between have their share too */
};

static const double LEAST_ERRORS = 3;  /* the best of ten spells is 1.5 ahead by chance */
static const double MUCH_SLACK = 0.07; /* of the run: a warning's share, and a margin for error */

/* The factor by which noise or rounding may part two spells of that many intervals. */
static double by_chance(const Series *series, const Attempt *attempt, double length) {
    Mean variance = {0};
    g_autoptr(GArray) ticks = values_new();
    for (guint i = attempt->from + 1; i < attempt->to; i = series_next_sample(series, i)) {
        double change =
            log(series_flat_pace(series, attempt, i) / series_flat_pace(series, attempt, i - 1));
        mean_add(&variance, change * change / 2, 1);
        values_add(ticks, series->at[i].resolution / series->at[i].seconds);
    }
    return fmax(exp(LEAST_ERRORS * sqrt(mean_of(variance) / length)),
                1 + TICKS_TO_SHOW * quantile_of(ticks, 0.5));
}

static double median_between(const Series *series, const Attempt *attempt, guint from, guint to) {
    g_autoptr(GArray) paces = values_new();
    for (guint i = from; i < to; i = series_next_sample(series, i))
        values_add(paces, series_flat_pace(series, attempt, i));
    return quantile_of(paces, 0.5);
}

/* The seconds beyond the pace of the best spell so far: a run that speeds up loses none. */
static double seconds_behind(const Series *series, const Attempt *attempt) {
    uint64_t count = attempt->to - attempt->from;
    guint spells = MIN((guint)SPELLS, count / LEAST_SPELL);
    double chance = spells > 1 ? by_chance(series, attempt, (double)count / spells) : NAN;
    double best = INFINITY;
    double behind = 0;
    for (guint s = 0, from = attempt->from; s < spells; s++) {
        guint to = attempt->from + (guint)(count * (s + 1) / spells);
        Mean pace = {0};
        for (guint i = from; i < to; i++)
            mean_add(&pace, series_flat_pace(series, attempt, i), series_span(series, i));
        /* A mean that a few fast steps pull down is no pace that the run held. */
        best = fmin(best, fmax(mean_of(pace), median_between(series, attempt, from, to)));
        from = to;
        behind += mean_of(pace) > chance * best ? pace.sum - best * pace.weight : 0;
    }
    return behind;
}

void slack_note(const Series *series, const Amount budget[PART_COUNT], Figures *summary) {
    if (summary->doubt || series->count < FEW_INTERVALS)
        return;
    bool are_a_sample = series->sampled && series->spikes->len >= MANY_SPIKES;
    double spikes = budget[PART_UNACCOUNTED].share * (are_a_sample ? series->stride : 1);
    double share = spikes / (1 + spikes - budget[PART_UNACCOUNTED].share);
    for (guint p = 0; p < series->patterns->len; p++) {
        const Pattern *pattern = series->patterns->pdata[p];
        if (pattern->figures.announced || !(pattern->share > 0))
            continue;
        if (pattern->share >= WARNING_SHARE)
            return;
        share += pattern->lost_share;
    }
    for (guint a = 0; a < series->attempts->len; a++)
        share += seconds_behind(series, series_attempt(series, a)) / summary->wall_seconds;
    if (share >= MUCH_SLACK) {
        summary->doubt = "slack";
        summary->slack_share = share;
    }
}
