/* Quickselect with a three-way split, as a rounded timer gives long runs of equal values. */
#include "analyzer/stats/weighted.h"

static void swap(Weighted *a, Weighted *b) {
    Weighted other = *a;
    *a = *b;
    *b = other;
}

static double weight_of(const Weighted *from, const Weighted *to) {
    double weight = 0;
    for (; from < to; from++)
        weight += from->weight;
    return weight;
}

double weighted_quantile(Weighted *all, guint count, double share) {
    Weighted *end = all + count;
    double wanted = weight_of(all, end) * share;
    for (guint round = 1;; round++) {
        /* Not the middle one, which a periodic run would make the largest each time. */
        float pivot = all[(round * UINT64_C(2654435761)) % (uint64_t)(end - all)].value;
        Weighted *equal = all;
        Weighted *above = end;
        for (Weighted *at = all; at < above;) {
            if (at->value < pivot)
                swap(at++, equal++);
            else if (at->value > pivot)
                swap(at, --above);
            else
                at++;
        }
        double lower = weight_of(all, equal);
        double up_to_pivot = lower + weight_of(equal, above);
        if (equal > all && wanted <= lower) {
            end = equal;
        } else if (above < end && wanted > up_to_pivot) {
            wanted -= up_to_pivot;
            all = above;
        } else {
            return pivot;
        }
    }
}
