/* Keeps the window sorted as it moves: for so few values, nothing beats insertion. */
#include "analyzer/stats/rolling.h"

#include <glib.h>
#include <math.h>

static float low_middle(const float *sorted, size_t count) {
    return sorted[count > 2 ? (count - 2) / 2 : 0];
}

static void replace_sorted(float *sorted, size_t count, size_t place, float value) {
    for (; place > 0 && sorted[place - 1] > value; place--)
        sorted[place] = sorted[place - 1];
    for (; place + 1 < count && sorted[place + 1] < value; place++)
        sorted[place] = sorted[place + 1];
    sorted[place] = value;
}

float low_median(const float *values, size_t count) {
    g_assert(count <= ROLLING_WINDOW);
    float sorted[ROLLING_WINDOW] = {0};
    for (size_t i = 0; i < count; i++)
        replace_sorted(sorted, i + 1, i, values[i]);
    return count > 0 ? low_middle(sorted, count) : NAN;
}

void rolling_low_median(const float *values, size_t count, float *trailing) {
    float sorted[ROLLING_WINDOW] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        if (i >= ROLLING_WINDOW) {
            float leaving = values[i - ROLLING_WINDOW];
            for (place = 0; place < ROLLING_WINDOW - 1 && sorted[place] != leaving;)
                place++;
        }
        size_t size = MIN(i + 1, (size_t)ROLLING_WINDOW);
        replace_sorted(sorted, size, place, values[i]);
        trailing[i] = low_middle(sorted, size);
    }
}

float second_lowest(const float *values, size_t count) {
    float lowest = INFINITY;
    float second = INFINITY;
    for (size_t i = 0; i < count; i++) {
        second = MIN(second, MAX(lowest, values[i]));
        lowest = MIN(lowest, values[i]);
    }
    return second;
}
