/* cmocka, with the headers that it needs before it. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(got, wanted, tolerance)                                                        \
    assert_near_at(got, wanted, tolerance, __FILE__, __LINE__)

static inline void assert_near_at(double got, double wanted, double tolerance, const char *file,
                                  int line) {
    if (!(fabs(got - wanted) <= tolerance))
        fail_msg("%s:%d: %.9g is not within %g of %.9g", file, line, got, tolerance, wanted);
}
