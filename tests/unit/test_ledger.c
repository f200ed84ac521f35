/* The ledger's promises, on a run of 100 one-second steps with one spike of ten seconds. */
#include "analyzer/detect/detectors.h"
#include "tests/unit/testing.h"

typedef struct {
    Timeline *timeline;
    GPtrArray *patterns;
    Series *series;
    Ledger *ledger;
    const Spike *spike;
    Pattern *first, *second;
    Amount budget[PART_COUNT];
    Figures summary;
} Books;

static int open_books(void **state) {
    Books *books = *state = g_new0(Books, 1);
    books->timeline = timeline_new();
    books->timeline->startup_seconds = 5;
    for (int step = 1; step <= 100; step++) {
        Interval interval = {.step = step, .steps = 1, .seconds = step == 50 ? 11 : 1};
        interval.flags = step == 1 ? STARTS_ATTEMPT : 0;
        g_array_append_val(books->timeline->steps, interval);
    }
    books->patterns = patterns_new();
    books->series = series_new(books->timeline, -1, books->patterns);
    detect_spikes(books->series);
    books->spike = series_spike(books->series, 0);
    books->ledger = ledger_open(books->series);
    books->first = series_add_steady_pattern(books->series, PATTERN_STALL);
    books->second = series_add_steady_pattern(books->series, PATTERN_SHIFT);
    return 0;
}

static int free_books(void **state) {
    Books *books = *state;
    ledger_free(books->ledger);
    series_free(books->series);
    g_ptr_array_unref(books->patterns);
    timeline_free(books->timeline);
    g_free(books);
    return 0;
}

static void assert_closes_with(Books *books, double wall, double healthy, double unaccounted) {
    ledger_close(books->ledger, books->budget, &books->summary);
    assert_near(books->summary.wall_seconds, wall, 1e-9);
    assert_near(books->budget[PART_HEALTHY].seconds, healthy, 1e-9);
    assert_near(books->budget[PART_UNACCOUNTED].seconds, unaccounted, 1e-9);
}

static double claim_each_step(Books *books, const Pattern *pattern, double seconds) {
    Tally tally = {0};
    for (guint i = 0; i < books->series->count; i++)
        tally_add_pace(&tally, books->series, i, seconds);
    return ledger_claim_pace(books->ledger, lost_to(pattern), &tally);
}

static void a_spike_is_given_once(void **state) {
    Books *books = *state;
    ledger_claim_spike(books->ledger, lost_to(books->first), books->spike, 7, 1);
    ledger_claim_spike(books->ledger, lost_to(books->second), books->spike, 7, 1);
    assert_closes_with(books, 115, 100, 0);
    assert_near(books->first->figures.lost_seconds, 7, 0);
    assert_near(books->second->figures.lost_seconds, 3, 0);
}

static void the_pace_is_given_once(void **state) {
    Books *books = *state;
    assert_near(claim_each_step(books, books->first, 0.75), 75, 1e-9);
    assert_near(claim_each_step(books, books->second, 0.75), 25, 1e-9);
    assert_closes_with(books, 115, 0, 10);
}

static void only_unlogged_time_lengthens_the_run(void **state) {
    Books *books = *state;
    ledger_claim_spike(books->ledger, lost_to(books->first), books->spike, INFINITY, 3);
    ledger_claim_beyond_end(books->ledger, lost_to(books->second), 65);
    assert_closes_with(books, 200, 100, 0);
    assert_near(books->first->share, 0.15, 1e-12);
    assert_near(books->second->figures.speedup, 200.0 / 135, 1e-12);
}

static void a_trifle_is_dropped_and_its_seconds_kept(void **state) {
    Books *books = *state;
    claim_each_step(books, books->first, 0.005);
    ledger_claim_spike(books->ledger, spent_on(PART_STARTUP), books->spike, 4, 1);
    assert_closes_with(books, 115, 99.5, 6.5);
    assert_near(books->budget[PART_STARTUP].seconds, 9, 0);
    assert_int_equal(books->patterns->len, 0);
}

static void a_claim_that_is_no_amount_gets_nothing(void **state) {
    Books *books = *state;
    ledger_claim_spike(books->ledger, lost_to(books->first), books->spike, NAN, 1);
    ledger_claim_spike(books->ledger, lost_to(books->first), books->spike, -1, 1);
    assert_near(claim_each_step(books, books->second, NAN), 0, 0);
    assert_closes_with(books, 115, 100, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_spike_is_given_once, open_books, free_books),
        cmocka_unit_test_setup_teardown(the_pace_is_given_once, open_books, free_books),
        cmocka_unit_test_setup_teardown(only_unlogged_time_lengthens_the_run, open_books,
                                        free_books),
        cmocka_unit_test_setup_teardown(a_trifle_is_dropped_and_its_seconds_kept, open_books,
                                        free_books),
        cmocka_unit_test_setup_teardown(a_claim_that_is_no_amount_gets_nothing, open_books,
                                        free_books),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
