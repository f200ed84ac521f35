/* Splits while any window holds a cut, merges what is then too weak, and settles each border. */
#include "analyzer/stats/segments.h"

#include "analyzer/stats/noise.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

enum {
    SHORTEST = 3,     /* one or two odd values are spikes */
    BORDER_PARTS = 4, /* a segment's border is this part of it: across that, a slope rises little */
    LEAST_BORDER = 2  /* values, so that no single one decides */
};

/* A window shows only part of each side, so a cut is tried before it has the strength to stay. */
static const double TRIAL_STRENGTH = 0.8;

/* Set by simulation; docs/diagnoses.md has the false-alarm rate that it gives. */
static const double LEAST_Z = 4.5;

/* What is left after a fit understates the noise, so a second look takes only such changes. */
static const double HIDDEN_RATIO = 1.35;

typedef struct {
    double *sums; /* of the values before each index */
    Noise noise;
    double least_change;
} Search;

static double mean_in(const Search *search, size_t from, size_t to) {
    return (search->sums[to] - search->sums[from]) / (double)(to - from);
}

static double change_at(const Search *search, size_t from, size_t cut, size_t to) {
    return fabs(mean_in(search, from, cut) - mean_in(search, cut, to));
}

/* At least 1 for a change that is both large enough and sure enough. */
static double strength(const Search *search, size_t from, size_t cut, size_t to) {
    double error = noise_of_difference(&search->noise, (double)(cut - from), (double)(to - cut));
    return change_at(search, from, cut, to) / fmax(search->least_change, LEAST_Z * error);
}

/* Most cuts fail by their size alone, which costs far less to tell. */
static bool is_worth_a_trial(const Search *search, size_t from, size_t cut, size_t to) {
    return change_at(search, from, cut, to) >= TRIAL_STRENGTH * search->least_change &&
           strength(search, from, cut, to) >= TRIAL_STRENGTH;
}

static size_t best_cut(const Search *search, size_t from, size_t to, double *gain) {
    size_t best = 0;
    double most = -1;
    double length = (double)(to - from);
    double total = search->sums[to] - search->sums[from];
    double left = SHORTEST;
    for (size_t cut = from + SHORTEST; cut + SHORTEST <= to; cut++) {
        double lead = (search->sums[cut] - search->sums[from]) * length - total * left;
        double candidate = lead * lead / (left * (length - left) * length);
        best = candidate > most ? cut : best;
        most = MAX(candidate, most);
        left++;
    }
    *gain = most;
    return best;
}

/* The best cut that holds up in any of the seeded windows, or 0. */
static size_t seeded_cut(const Search *search, size_t from, size_t to) {
    size_t best = 0;
    double best_gain = 0;
    for (size_t length = to - from; length >= 2 * (size_t)SHORTEST; length /= 2) {
        for (size_t start = from; start < to; start += length / 2) {
            size_t end = MIN(start + length, to);
            double gain = 0;
            size_t cut = best_cut(search, end - length, end, &gain);
            if (gain > best_gain && is_worth_a_trial(search, end - length, cut, end)) {
                best = cut;
                best_gain = gain;
            }
            if (end == to)
                break;
        }
    }
    return best;
}

static void split(const Search *search, Segments *segments) {
    for (size_t s = 0; s < segments->count && segments->count < MOST_SEGMENTS;) {
        size_t cut = seeded_cut(search, segments->start[s], segments->start[s + 1]);
        if (!cut) {
            s++;
            continue;
        }
        for (size_t later = ++segments->count; later > s + 1; later--)
            segments->start[later] = segments->start[later - 1];
        segments->start[s + 1] = cut;
    }
}

static void merge_weakest(const Search *search, Segments *segments) {
    while (segments->count > 1) {
        size_t weakest = 0;
        double least = 1;
        for (size_t s = 1; s < segments->count; s++) {
            double held = strength(search, segments->start[s - 1], segments->start[s],
                                   segments->start[s + 1]);
            if (held < least) {
                least = held;
                weakest = s;
            }
        }
        if (!weakest)
            return;
        for (size_t s = weakest; s < segments->count; s++)
            segments->start[s] = segments->start[s + 1];
        segments->count--;
    }
}

static void settle(const Search *search, Segments *segments) {
    merge_weakest(search, segments);
    for (size_t s = 1; s < segments->count; s++) {
        double gain = 0;
        segments->start[s] =
            best_cut(search, segments->start[s - 1], segments->start[s + 1], &gain);
    }
    for (size_t s = 0; s < segments->count; s++)
        segments->mean[s] = mean_in(search, segments->start[s], segments->start[s + 1]);
}

static Noise noise_within(const Segments *segments, const double *values, double steps_apart) {
    size_t count = segments->start[segments->count];
    g_autofree double *residuals = g_new(double, count);
    for (size_t s = 0; s < segments->count; s++) {
        for (size_t i = segments->start[s]; i < segments->start[s + 1]; i++)
            residuals[i] = values[i] - segments->mean[s];
    }
    return noise_measure(residuals, count, steps_apart);
}

static Noise noise_beside_best_cut(const Search *search, const double *values, size_t count,
                                   double steps_apart) {
    double gain = 0;
    size_t cut = best_cut(search, 0, count, &gain);
    if (cut == 0 || change_at(search, 0, cut, count) < log(HIDDEN_RATIO))
        return search->noise;
    Segments halves = {{0, cut, count}, {mean_in(search, 0, cut), mean_in(search, cut, count)}, 2};
    return noise_within(&halves, values, steps_apart);
}

static double *sums_of(const double *values, size_t count) {
    double *sums = g_new0(double, count + 1);
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + values[i];
    return sums;
}

Segments segments_find(const double *values, size_t count, double steps_apart,
                       double least_change) {
    g_autofree double *sums = sums_of(values, count);
    Search search = {sums, noise_measure(values, count, steps_apart), least_change};
    Segments segments = {.start = {0, count}, .count = 1};
    split(&search, &segments);
    settle(&search, &segments);
    /* Changes pass for noise, and so may hide others or, in a short series, themselves. */
    search.noise = segments.count > 1 ? noise_within(&segments, values, steps_apart)
                                      : noise_beside_best_cut(&search, values, count, steps_apart);
    split(&(Search){sums, search.noise, fmax(least_change, log(HIDDEN_RATIO))}, &segments);
    settle(&search, &segments);
    return segments;
}

Segments segments_find_frequent(const double *values, size_t count, double least_change) {
    g_autofree double *sums = sums_of(values, count);
    Search search = {sums, noise_measure(values, count, 1), least_change};
    search.noise.scales = 1;
    Segments segments = {.start = {0, count}, .count = 1};
    split(&search, &segments);
    settle(&search, &segments);
    return segments;
}

double segments_suddenness(const Segments *segments, const double *values) {
    double at_borders = 0;
    double in_all = 0;
    for (size_t s = 1; s < segments->count; s++) {
        size_t cut = segments->start[s];
        size_t reach =
            MAX(MIN(cut - segments->start[s - 1], segments->start[s + 1] - cut) / BORDER_PARTS,
                LEAST_BORDER);
        double jump = 0;
        for (size_t i = 0; i < reach; i++)
            jump += (values[cut + i] - values[cut - 1 - i]) / (double)reach;
        at_borders += fabs(jump);
        in_all += fabs(segments->mean[s] - segments->mean[s - 1]);
    }
    return in_all > 0 ? at_borders / in_all : 0;
}

double segments_misfit(const Segments *segments, const double *values) {
    double squares = 0;
    for (size_t s = 0; s < segments->count; s++) {
        for (size_t i = segments->start[s]; i < segments->start[s + 1]; i++)
            squares += (values[i] - segments->mean[s]) * (values[i] - segments->mean[s]);
    }
    return squares;
}
