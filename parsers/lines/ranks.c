/* Adds up each rank's own timer. */
#include "parsers/lines/ranks.h"

#include "parsers/base/limits.h"

Ranks ranks_new(void) {
    return (Ranks){-1, g_array_new(FALSE, FALSE, sizeof(RankPace))};
}

bool ranks_follow(Ranks *ranks, Lexicon lexicon, Span line, const Reading *reading) {
    int rank = lexicon_number(lexicon, WORD_RANK, line);
    if (rank < 0 || rank >= LIMIT_RANKS)
        return true;
    while (ranks->paces->len <= (guint)rank)
        g_array_append_vals(ranks->paces, &(RankPace){.rank = (int)ranks->paces->len}, 1);
    RankPace *pace = &g_array_index(ranks->paces, RankPace, rank);
    const Field timers[] = {FIELD_LAST, FIELD_WINDOW, FIELD_TIME};
    for (size_t i = 0; i < G_N_ELEMENTS(timers); i++) {
        if (reading_has(reading, timers[i])) {
            bool warming_up = pace->count++ == 0;
            pace->seconds += warming_up ? 0 : reading_get(reading, timers[i]);
            pace->data_seconds += warming_up ? 0 : reading_get(reading, FIELD_DATA);
            break;
        }
    }
    if (ranks->followed < 0)
        ranks->followed = rank;
    return rank == ranks->followed;
}

void ranks_finish(const Ranks *ranks, GArray *paces) {
    for (guint i = 0; i < ranks->paces->len; i++) {
        const RankPace *total = &g_array_index(ranks->paces, RankPace, i);
        int count = total->count - 1;
        if (count > 0)
            g_array_append_vals(paces,
                                &(RankPace){total->rank, count, total->seconds / count,
                                            total->data_seconds / count},
                                1);
    }
}
