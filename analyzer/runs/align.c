/* Tries the clocks as they are, and then each time zone that would make them start or end together.
 */
#include "analyzer/runs/align.h"

#include <math.h>

enum {
    HOUR = 3600,
    WIDEST_ZONE_GAP = 20
};

static const double GRACE_SECONDS = 2;
static const double EDGE_SECONDS = 180; /* a capture is started or stopped about when the job is */

static void widen(ClockSpan *span, double clock) {
    span->from = clock < span->from ? clock : span->from;
    span->to = clock > span->to ? clock : span->to;
}

static ClockSpan settled(ClockSpan span) {
    return span.kind != CLOCK_NONE && span.from <= span.to ? span
                                                           : (ClockSpan){CLOCK_NONE, NAN, NAN};
}

ClockSpan entities_span(const GPtrArray *entities) {
    ClockSpan span = {CLOCK_NONE, INFINITY, -INFINITY};
    for (guint e = 0; e < entities->len; e++) {
        const Entity *entity = entities->pdata[e];
        span.kind = MAX(span.kind, entity->clock_kind);
        for (guint i = 0; i < entity_length(entity); i++)
            widen(&span, entity_clock(entity, i));
    }
    return settled(span);
}

ClockSpan timeline_span(const Timeline *timeline) {
    const Interval *steps = (const Interval *)timeline->steps->data;
    ClockSpan span = {timeline->clock_kind, INFINITY, -INFINITY};
    for (guint i = 0; span.kind != CLOCK_NONE && i < timeline->steps->len; i++)
        widen(&span, steps[i].clock);
    span.from -= steps[0].seconds;
    return settled(span);
}

/* Whole days that make up for what either clock does not say. */
static double missing_days(ClockSpan log, ClockSpan other) {
    ClockKind least = MIN(log.kind, other.kind);
    if (least == CLOCK_DATED)
        return 0;
    double gap = log.from - other.from;
    if (least == CLOCK_TIME_OF_DAY) {
        double middles = (log.from + log.to - other.from - other.to) / 2;
        return round((log.to - log.from < SECONDS_PER_DAY ? middles : gap) / SECONDS_PER_DAY) *
               SECONDS_PER_DAY;
    }
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc((gint64)other.from);
    g_autoptr(GDateTime) moved =
        start ? g_date_time_add_years(start, (int)lround(gap / (365.25 * SECONDS_PER_DAY))) : NULL;
    return moved ? (double)(g_date_time_to_unix(moved) - g_date_time_to_unix(start)) : 0;
}

static double overlap(ClockSpan log, ClockSpan other, double shift) {
    return fmin(log.to, other.to + shift) - fmax(log.from, other.from + shift) + GRACE_SECONDS;
}

/* How nearly the two start or end together; INFINITY if they hardly overlap. */
static double edge_distance(ClockSpan log, ClockSpan other, double shift) {
    bool shared = overlap(log, other, shift) > fmin(log.to - log.from, other.to - other.from) / 2;
    return shared ? fmin(fabs(log.from - other.from - shift), fabs(log.to - other.to - shift))
                  : INFINITY;
}

Alignment align_clocks(ClockSpan log, ClockSpan other) {
    static const double odd_zones[] = {3.5, 4.5, 5.5, 5.75, 6.5, 9.5, 10.5, 12.5, 13.5};
    if (log.kind == CLOCK_NONE || other.kind == CLOCK_NONE ||
        !(log.from <= log.to && other.from <= other.to))
        return (Alignment){FIT_UNKNOWN, 0, 0};
    double days = missing_days(log, other);
    double reach = (WIDEST_ZONE_GAP + 1) * HOUR;
    if (log.from > other.to + days + reach || other.from + days > log.to + reach)
        return (Alignment){FIT_APART, days, 0}; /* as most pairs in a large folder are */
    Alignment direct = {overlap(log, other, days) > 0 ? FIT_OVERLAPS : FIT_APART, days, 0};
    if (edge_distance(log, other, days) < HOUR / 2.0)
        return direct;
    for (size_t i = 0; i < 2 * (WIDEST_ZONE_GAP + G_N_ELEMENTS(odd_zones)); i++) {
        size_t which = i / 2;
        double zone =
            (which < WIDEST_ZONE_GAP ? (double)which + 1 : odd_zones[which - WIDEST_ZONE_GAP]) *
            (i % 2 ? -HOUR : HOUR);
        bool both_edges = fmax(fabs(log.from - other.from - days - zone),
                               fabs(log.to - other.to - days - zone)) < 3 * EDGE_SECONDS;
        if (edge_distance(log, other, days + zone) < EDGE_SECONDS &&
            (direct.fit == FIT_APART || both_edges))
            return (Alignment){FIT_OTHER_ZONE, days + zone, zone};
    }
    return direct;
}
