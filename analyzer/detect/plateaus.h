/* Which of an attempt's plateaus are warm-up, and which show its healthy pace. */
#pragma once

#include "analyzer/detect/course.h"

enum {
    PASTE_INTERVALS = 100,
    EPOCH_EDGE = 2 /* intervals by which a change may miss the epoch's end */
};

/* Charges the slow first plateaus that are soon over to start-up. Returns how many they are. */
size_t plateaus_settle_warm_up(const Course *course, const Plateau *plateaus, size_t count);

/* Plateaus within `least_ratio` of each other count as one pace. */
double plateaus_healthy_pace(const Series *series, const Plateau *plateaus, size_t count,
                             double least_ratio);
