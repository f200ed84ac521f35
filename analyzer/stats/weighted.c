/* Quickselect with a three-way split, as a rounded timer gives long runs of equal values. */
#include "analyzer/stats/weighted.h"

#include <math.h>
#include <stdbool.h>

/* Moves the values under `limit` to the front, and adds up their weights. Returns their end. It has
 * no branch to mispredict. */
static Weighted *gather_below(Weighted *all, const Weighted *end, float limit, int64_t *weight) {
    Weighted *below = all;
    int64_t sum = 0;
    for (Weighted *at = all; at < end; at++) {
        Weighted next = *at;
        bool is_below = next.value < limit;
        *at = *below;
        *below = next;
        below += is_below;
        sum += (int64_t)is_below * next.weight;
    }
    *weight += sum;
    return below;
}

double weighted_quantile(Weighted *all, guint count, double share) {
    Weighted *end = all + count;
    int64_t total = 0;
    for (const Weighted *at = all; at < end; at++)
        total += at->weight;
    double wanted = (double)total * share;
    for (guint round = 1;; round++) {
        /* Not the middle one, which a periodic run would make the largest each time. */
        float pivot = all[(round * UINT64_C(2654435761)) % (uint64_t)(end - all)].value;
        int64_t passed = 0;
        Weighted *equal = gather_below(all, end, pivot, &passed);
        if (equal > all && wanted <= (double)passed) {
            end = equal;
            continue;
        }
        all = gather_below(equal, end, nextafterf(pivot, INFINITY), &passed);
        if (all == end || all == equal || wanted <= (double)passed)
            return pivot;
        wanted -= (double)passed;
    }
}
