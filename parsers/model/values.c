/* The one selection algorithm behind every median and quantile. */
#include "parsers/model/values.h"

double quantile(double *values, size_t count, double share) {
    if (count == 0)
        return NAN;
    ptrdiff_t wanted = (ptrdiff_t)(share * (double)(count - 1) + 0.5);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) { /* Hoare's selection */
        double pivot = values[wanted];
        ptrdiff_t i = low;
        ptrdiff_t j = high;
        while (i <= j) {
            while (i < high && values[i] < pivot)
                i++;
            while (j > low && values[j] > pivot)
                j--;
            if (i <= j) {
                double swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        low = j < wanted ? i : low;
        high = wanted < i ? j : high;
    }
    return values[wanted];
}
