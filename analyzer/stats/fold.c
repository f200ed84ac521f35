/* Keeps a fading score for each phase, and bets on the highest. */
#include "analyzer/stats/fold.h"

#include <glib.h>
#include <math.h>

enum {
    LEAST_FORECASTS = 16 /* a correlation of fewer is too far from normal to weigh */
};

static const double MEMORY = 0.7;      /* a round: outlasts one odd round, and follows a slip */
static const double NEAR_ONE = 0.9999; /* keeps a flawless fit finite */

typedef struct {
    double count, x, y, xx, xy, yy;
} Moments;

static void moments_add(Moments *sums, double x, double y) {
    *sums = (Moments){sums->count + 1,  sums->x + x,      sums->y + y,
                      sums->xx + x * x, sums->xy + x * y, sums->yy + y * y};
}

static Fold fold_of(Moments sums) {
    double spread =
        (sums.count * sums.xx - sums.x * sums.x) * (sums.count * sums.yy - sums.y * sums.y);
    if (sums.count < LEAST_FORECASTS || !(spread > 0))
        return (Fold){0};
    double r = (sums.count * sums.xy - sums.x * sums.y) / sqrt(spread);
    return (Fold){r, r * sqrt((sums.count - 2) / (1 - fmin(r * r, NEAR_ONE)))};
}

Fold fold_at(const Beat *beats, size_t count, int period, uint8_t *waits) {
    g_assert(period >= 2 && period <= FOLD_LONGEST);
    double score[FOLD_LONGEST] = {0};
    double fading = pow(MEMORY, 1.0 / period);
    double kept[FOLD_LONGEST + 1] = {0}; /* of a score, after so many steps */
    Moments sums = {0};
    int64_t learned = 0;
    int likeliest = 0;
    for (size_t b = 0; b < count; b++) {
        const Beat *beat = &beats[b];
        int end = beat->last % period;
        end += end < 0 ? period : 0;
        int rounds = beat->steps < period ? 0 : beat->steps / period;
        int rest = beat->steps - rounds * period; /* whole rounds hold a wait whatever the phase */
        int due = rounds + (end - likeliest + (end < likeliest ? period : 0) < rest);
        if (waits)
            waits[b] = (uint8_t)MIN(due, UINT8_MAX);
        if (isnan(beat->value))
            continue;
        if (rest > 0 && learned >= period)
            moments_add(&sums, (double)due / beat->steps - 1.0 / period, beat->value);
        learned += rest;
        int faded = MIN(beat->steps, period);
        kept[faded] = kept[faded] > 0 ? kept[faded] : pow(fading, faded);
        for (int back = 0; back < rest; back++)
            score[end - back + (end < back ? period : 0)] += beat->value / (double)beat->steps;
        double highest = score[likeliest];
        for (int phase = 0; phase < period; phase++) {
            likeliest = score[phase] > highest ? phase : likeliest;
            highest = MAX(score[phase], highest);
            score[phase] *= kept[faded];
        }
    }
    return fold_of(sums);
}
