/* Every change of pace is kept, though they make one finding. */
#include "analyzer/detect/diagnose.h"
#include "tests/unit/testing.h"

/* A run that holds exactly these stretches; a drifting one climbs from half its pace. */
static Run *run_through(const Stretch *stretches, size_t count) {
    Run *run = run_new("stretches");
    for (const Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        for (int step = (int)stretch->first_step; step <= stretch->last_step; step++) {
            double climb =
                stretch->kind == STRETCH_DRIFTING ? 0.5 + step / (double)stretch->last_step : 1;
            Interval interval = {.clock = NAN,
                                 .step = step,
                                 .steps = 1,
                                 .epoch = NO_EPOCH,
                                 .seconds = (float)(stretch->pace * climb),
                                 .data_seconds = NAN,
                                 .timer = NAN,
                                 .flags = step == 1 ? STARTS_ATTEMPT | STARTS_EPOCH : 0};
            g_array_append_val(run->timeline->steps, interval);
        }
    }
    return run;
}

static void each_plateau_of_each_attempt_is_kept(G_GNUC_UNUSED void **state) {
    const Stretch planted[] = {
        {1, STRETCH_WARM_UP, 1, 25, 2},      {1, STRETCH_HEALTHY, 26, 400, 1},
        {1, STRETCH_SLOW, 401, 500, 2},      {1, STRETCH_SLOW, 501, 600, 3},
        {1, STRETCH_HEALTHY, 601, 1000, 1},  {2, STRETCH_HEALTHY, 1, 5003, 0.5},
        {2, STRETCH_SLOW, 5004, 9000, 0.75},
    };
    g_autoptr(Run) run = run_through(planted, G_N_ELEMENTS(planted));
    g_autoptr(Diagnosis) diagnosis = diagnose(run);
    assert_int_equal(diagnosis->stretches->len, G_N_ELEMENTS(planted));
    for (size_t s = 0; s < G_N_ELEMENTS(planted); s++) {
        const Stretch *found = &g_array_index(diagnosis->stretches, Stretch, s);
        assert_int_equal(found->attempt, planted[s].attempt);
        assert_int_equal(found->kind, planted[s].kind);
        assert_int_equal(found->first_step, planted[s].first_step);
        assert_int_equal(found->last_step, planted[s].last_step);
        assert_near(found->pace, planted[s].pace, 1e-6);
    }
    assert_int_equal(diagnosis->patterns->len, 1);
    const Pattern *shift = diagnosis->patterns->pdata[0];
    assert_near(shift->figures.lost_seconds, 100 + 200 + 3997 * 0.25, 1e-3);
}

static void a_drifting_attempt_is_covered_too(G_GNUC_UNUSED void **state) {
    g_autoptr(Run) run = run_through(&(Stretch){1, STRETCH_DRIFTING, 1, 1000, 1}, 1);
    g_autoptr(Diagnosis) diagnosis = diagnose(run);
    int64_t reached = 0;
    for (guint s = 0; s < diagnosis->stretches->len; s++) {
        const Stretch *found = &g_array_index(diagnosis->stretches, Stretch, s);
        assert_int_equal(found->kind, STRETCH_DRIFTING);
        assert_int_equal(found->first_step, reached + 1);
        reached = found->last_step;
    }
    assert_int_equal(reached, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plateau_of_each_attempt_is_kept),
        cmocka_unit_test(a_drifting_attempt_is_covered_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
