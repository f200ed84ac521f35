/* A choice of a series' spikes that may have one cause: their usual size, and their rhythm. */
#pragma once

#include "analyzer/detect/ledger.h"
#include "analyzer/stats/rhythm.h"

enum {
    LEAST_FOR_RHYTHM = 3, /* spikes: any two are a period apart */
    SURE_HITS = 5         /* fewer may be a coincidence that the statistics cannot weigh */
};

static const double LEAST_HIT_RATE = 0.45; /* of the trials; epoch ends and small waits miss */
static const double GLARING_RATIO = 5;     /* times the pace: beyond what noise does */
static const double OVERLONG = 5;          /* times the usual spike: it holds something else too */
static const double MOSTLY_DATA = 0.5;     /* of a spike: the log itself blames the loader */

static inline bool spike_is_mostly_data(const Series *series, const Spike *spike) {
    return series->at[spike->index].data_seconds >= MOSTLY_DATA * spike->excess;
}

typedef struct {
    const Series *series;
    GArray *members; /* of guint: indexes into the series' spikes, in order */
} SpikeSet;

SpikeSet spike_set_empty(const Series *series);

/* The unclaimed spikes during which `heard` was announced, or, for 0, all of them. `ledger` is NULL
 * before it opens. */
SpikeSet spike_set_unclaimed(const Series *series, const Ledger *ledger, uint8_t heard);

void spike_set_clear(SpikeSet *set);
void spike_set_add(SpikeSet *set, const Spike *spike);
void spike_set_keep_above(SpikeSet *set, double excess);

static inline guint spike_set_count(const SpikeSet *set) {
    return set->members->len;
}

static inline const Spike *spike_set_at(const SpikeSet *set, guint m) {
    return series_spike(set->series, g_array_index(set->members, guint, m));
}

static inline const Spike *spike_set_last(const SpikeSet *set) {
    return spike_set_at(set, spike_set_count(set) - 1);
}

static inline const Spike *spike_set_middle(const SpikeSet *set) {
    return spike_set_at(set, spike_set_count(set) / 2);
}

/* Of double: each one's excess. */
GArray *spike_set_sizes(const SpikeSet *set);
double spike_set_usual_size(const SpikeSet *set);

/* How much of their excess was data time; NAN if that is not logged. */
double spike_set_data_share(const SpikeSet *set);

Rhythm spike_set_rhythm(const SpikeSet *set);

/* Whether the rhythm is more than chance. */
bool spike_set_keeps(const SpikeSet *set, Rhythm rhythm);

/* For each member, whether another is a period before or after it. The caller frees it. */
bool *spike_set_in_step(const SpikeSet *set, int period);

/* Starts a periodic pattern with the figures of a set that is not empty. Claims nothing. */
Pattern *spike_set_describe(const SpikeSet *set, Rhythm rhythm);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpikeSet, spike_set_clear)
