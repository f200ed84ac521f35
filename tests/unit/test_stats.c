/* The statistical kernels, on small inputs whose answers are known. */
#include "analyzer/stats/binomial.h"
#include "analyzer/stats/line.h"
#include "analyzer/stats/noise.h"
#include "analyzer/stats/rhythm.h"
#include "analyzer/stats/rolling.h"
#include "analyzer/stats/segments.h"
#include "parsers/model/values.h"
#include "tests/unit/testing.h"

enum {
    LONG = 2048,
    EVENTS = 40
};

/* Normal values of that spread, each correlated so much with the one before. */
static double *wandering(guint32 seed, double spread, double correlation) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    double *values = g_new(double, LONG);
    double value = 0;
    for (size_t i = 0; i < LONG; i++) {
        double shock = -6; /* twelve uniform draws have a variance of one */
        for (int draw = 0; draw < 12; draw++)
            shock += g_rand_double(random);
        values[i] = value = correlation * value + spread * sqrt(1 - pow(correlation, 2)) * shock;
    }
    return values;
}

static void binomial_tails_match_counted_ones(G_GNUC_UNUSED void **state) {
    assert_near(exp(binomial_log_tail(8, 10, 0.5)), (45 + 10 + 1) / 1024.0, 1e-12);
    assert_near(exp(binomial_log_tail(2, 3, 0.1)), 0.028, 1e-12);
    assert_near(binomial_log_tail(5000, 5000, 0.01), 5000 * log(0.01), 1e-6);
    assert_near(binomial_log_tail(5, 10, 0.5), 0, 0);
    assert_near(binomial_log_tail(10, 10, 1), 0, 0);
}

static void lines_go_through_their_points(G_GNUC_UNUSED void **state) {
    const double x[] = {1, 2, 3, 4};
    const double y[] = {6, 5, 7, 10};
    Line line = line_fit(x, y, 4);
    assert_near(line.intercept, 3.5, 1e-12);
    assert_near(line.slope, 1.4, 1e-12);
    assert_near(line_at(line_fit((const double[]){2, 2}, y, 2), 100), 5.5, 0);
    assert_near(mean_between(y, 1, 3), 6, 0);
    assert_near(polyline_at(x, y, 4, 3.5), 8.5, 0);
    assert_near(polyline_at(x, y, 4, 0.5), 6.5, 0);
    assert_near(polyline_at(x, y, 4, 100), 13, 0);
}

static void white_noise_falls_with_the_root_of_the_count(G_GNUC_UNUSED void **state) {
    g_autofree double *values = wandering(1, 2, 0);
    for (size_t i = LONG / 2; i < LONG; i++)
        values[i] += 100; /* a real change is no noise */
    Noise noise = noise_measure(values, LONG, 1);
    assert_near(noise.spread[0], 2, 0.15);
    assert_near(noise.spread[2], 1, 0.15);
    assert_near(noise_of_difference(&noise, 4, 4) / noise.doubt, sqrt(2), 0.25);
}

static void correlation_and_brevity_widen_the_error(G_GNUC_UNUSED void **state) {
    g_autofree double *white = wandering(1, 1, 0);
    g_autofree double *slow = wandering(1, 1, 0.9);
    Noise of_white = noise_measure(white, LONG, 1);
    Noise of_slow = noise_measure(slow, LONG, 1);
    double widening =
        noise_of_difference(&of_slow, 200, 200) / noise_of_difference(&of_white, 200, 200);
    assert_near(widening, sqrt(1.9 / 0.1), 1.5);
    assert_true(noise_measure(white, 20, 1).doubt > 2 * of_white.doubt);
}

static void segments_find_a_short_stretch_and_nothing_else(G_GNUC_UNUSED void **state) {
    g_autofree double *values = wandering(2, 0.05, 0);
    assert_int_equal(segments_find(values, LONG, 1, 0.01).count, 1);
    for (size_t i = 900; i < 930; i++)
        values[i] += 0.5;
    Segments segments = segments_find(values, LONG, 1, 0.2);
    assert_int_equal(segments.count, 3);
    assert_int_equal(segments.start[1], 900);
    assert_int_equal(segments.start[2], 930);
    assert_near(segments.mean[1], 0.5, 0.03);
    assert_near(segments_suddenness(&segments, values), 1, 0.1);
    assert_near(segments_misfit(&segments, values), LONG * 0.05 * 0.05, 0.5);
    assert_int_equal(segments_find(values, LONG, 1, 0.7).count, 1);
}

static void a_slope_has_no_sudden_borders(G_GNUC_UNUSED void **state) {
    double values[80];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = (double)i;
    Segments halves = {{0, 40, 80}, {19.5, 59.5}, 2};
    assert_near(segments_suddenness(&halves, values), 0.25, 1e-12);
}

static void the_low_median_ignores_every_other_value(G_GNUC_UNUSED void **state) {
    const float values[] = {9, 1, 9, 1, 9, 1, 9, 1, 9};
    assert_near(low_median(values, 9), 1, 0);
    assert_near(low_median((const float[]){5, 3, 8, 1, 9, 2, 7}, 7), 3, 0);
    assert_true(isnan(low_median(values, 0)));
    assert_near(second_lowest((const float[]){4, 1, 3, 2}, 4), 2, 0);
    assert_true(isinf(second_lowest(values, 1)));
}

static void rolling_agrees_with_each_window_alone(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    float values[200];
    float trailing[G_N_ELEMENTS(values)];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = (float)g_rand_int_range(random, 0, 12); /* with many ties */
    rolling_low_median(values, G_N_ELEMENTS(values), trailing);
    for (size_t end = 1; end <= G_N_ELEMENTS(values); end++) {
        size_t size = MIN(end, (size_t)ROLLING_WINDOW);
        assert_near(trailing[end - 1], low_median(values + end - size, size), 0);
    }
}

/* An event every 7 steps, each seen only to lie within a frame of `width` steps. */
static Trail sevens(Place *places, int width, int slip_half_way) {
    for (int e = 0; e < EVENTS; e++) {
        int64_t frame = (7 * e + (e >= EVENTS / 2 ? slip_half_way : 0)) / width;
        places[e] = (Place){frame * width, (frame + 1) * width - 1, 7 * EVENTS - 1};
    }
    return (Trail){.places = places, .count = EVENTS, .watched = 7 * EVENTS, .stride = width};
}

static void a_period_is_followed_through_a_slip(G_GNUC_UNUSED void **state) {
    Place places[EVENTS];
    Trail trail = sevens(places, 1, 3);
    trail.expected = 14;
    Rhythm rhythm = rhythm_find(&trail);
    assert_int_equal(rhythm.period, 7);
    assert_int_equal(rhythm.hits, EVENTS - 2);
    assert_int_equal(rhythm.trials, EVENTS - 1);
    assert_near(rhythm.chance, 1 / 7.0, 1e-12);
    assert_true(rhythm.log_odds < -60);
}

static void a_period_is_found_in_frames_of_several_steps(G_GNUC_UNUSED void **state) {
    Place places[EVENTS];
    Trail trail = sevens(places, 3, 0);
    Rhythm rhythm = rhythm_find(&trail);
    assert_int_equal(rhythm.period, 7);
    assert_int_equal(rhythm.hits, EVENTS - 1);
}

static void a_stray_event_is_not_in_step(G_GNUC_UNUSED void **state) {
    const Place places[] = {{5, 5, 20}, {10, 10, 20}, {12, 12, 20}, {15, 15, 20}};
    bool in_step[4] = {0};
    rhythm_mark(&(Trail){.places = places, .count = 4, .watched = 20, .stride = 1}, 5, in_step);
    assert_memory_equal(in_step, ((const bool[]){true, true, false, true}), sizeof in_step);
}

static void a_burst_and_an_empty_trail_have_no_rhythm(G_GNUC_UNUSED void **state) {
    Place places[EVENTS];
    for (int e = 0; e < EVENTS; e++)
        places[e] = (Place){e, e, 1000};
    Trail trail = {.places = places, .count = EVENTS, .watched = 1000, .stride = 1};
    assert_true(rhythm_find(&trail).log_odds > -1);
    trail.count = 0;
    assert_int_equal(rhythm_find(&trail).period, 0);
}

static void a_stride_shows_the_least_common_multiple(G_GNUC_UNUSED void **state) {
    assert_true(rhythm_could_alias(8, 10, 40));
    assert_false(rhythm_could_alias(4, 10, 40));
    assert_false(rhythm_could_alias(6, 10, 40));
    assert_false(rhythm_could_alias(-1, 10, 40));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binomial_tails_match_counted_ones),
        cmocka_unit_test(lines_go_through_their_points),
        cmocka_unit_test(white_noise_falls_with_the_root_of_the_count),
        cmocka_unit_test(correlation_and_brevity_widen_the_error),
        cmocka_unit_test(segments_find_a_short_stretch_and_nothing_else),
        cmocka_unit_test(a_slope_has_no_sudden_borders),
        cmocka_unit_test(the_low_median_ignores_every_other_value),
        cmocka_unit_test(rolling_agrees_with_each_window_alone),
        cmocka_unit_test(a_period_is_followed_through_a_slip),
        cmocka_unit_test(a_period_is_found_in_frames_of_several_steps),
        cmocka_unit_test(a_stray_event_is_not_in_step),
        cmocka_unit_test(a_burst_and_an_empty_trail_have_no_rhythm),
        cmocka_unit_test(a_stride_shows_the_least_common_multiple),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
