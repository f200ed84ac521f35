/* False alarms, sensitivity and invariance, by seeded simulation. With --measure it prints the
 * figures that docs/diagnoses.md gives. */
#include "tests/unit/simulation.h"
#include "tests/unit/testing.h"

#include <stdio.h>

enum {
    HEALTHY_RUNS = 2000,
    TRIALS = 100
};

static const double COST_TOLERANCE = 0.25; /* as for the labelled logs */
static const double SHARE_ERRORS = 3; /* which samples show a telemetry fault is drawn by lot */

/* The weakest strength that is found in 95 of 100 runs, as last measured, in Fault's order. */
static const double WEAKEST[FAULT_KINDS] = {0,    0.05, 0.14, 0.09, 0.08, 0.02, 0.02,
                                            0.12, 0.43, 0.22, 0.24, 0.05, 0.09, 0.03};

static int count_false_alarms(bool list_them) {
    int alarms = 0;
    for (guint32 seed = 1; seed <= HEALTHY_RUNS; seed++) {
        Scenario scenario = scenario_healthy(seed);
        g_autoptr(Run) run = simulate(&scenario);
        g_autoptr(Diagnosis) diagnosis = diagnose(run);
        for (guint p = 0; p < diagnosis->patterns->len; p++) {
            const Pattern *pattern = diagnosis->patterns->pdata[p];
            if (!pattern_warns(pattern))
                continue;
            if (list_them) {
                printf("  seed %u: %s, %.0f%% of %d steps; noise %.2f, autocorrelation %.2f, style "
                       "%d\n",
                       seed, pattern_name(pattern), 100 * pattern->share, scenario.steps,
                       scenario.noise, scenario.autocorrelation, scenario.style);
            }
            alarms++;
            break;
        }
    }
    return alarms;
}

static int count_doubted(void) {
    int doubted = 0;
    for (guint32 seed = 1; seed <= HEALTHY_RUNS; seed++) {
        Scenario scenario = scenario_healthy(seed);
        g_autoptr(Run) run = simulate(&scenario);
        g_autoptr(Diagnosis) diagnosis = diagnose(run);
        doubted += diagnosis->summary.doubt != NULL;
    }
    return doubted;
}

/* In steps, of 1,000. A fault that spans the run may be faint at its ends. */
static int slack_in_place(Fault fault) {
    return fault == FAULT_STALL || fault == FAULT_BOUNDARY ? 0 : fault == FAULT_SHIFT ? 10 : 50;
}

static bool is_what_was_planted(const Pattern *pattern, Fault fault, const Truth *truth) {
    const Figures *figures = &pattern->figures;
    if (pattern->kind != fault_pattern(fault))
        return false;
    if (fault >= FAULT_GPU_IDLE)
        return fabs(pattern->share - truth->share) <= SHARE_ERRORS * truth->share_error;
    return fabs(figures->first_step - truth->first_step) <= slack_in_place(fault) &&
           fabs(figures->last_step - truth->last_step) <= slack_in_place(fault) &&
           (!truth->period || figures->period_steps == truth->period) &&
           fabs(figures->lost_seconds - truth->fault) <= COST_TOLERANCE * truth->fault;
}

static int count_found(Fault fault, double strength) {
    int found = 0;
    for (guint32 seed = 1; seed <= TRIALS; seed++) {
        Scenario scenario = scenario_faulty(seed, fault, strength);
        Truth truth;
        g_autoptr(Run) run = simulate_with_truth(&scenario, &truth);
        g_autoptr(Diagnosis) diagnosis = diagnose(run);
        bool matches = false;
        for (guint p = 0; p < diagnosis->patterns->len; p++)
            matches |= is_what_was_planted(diagnosis->patterns->pdata[p], fault, &truth);
        found += matches;
    }
    return found;
}

static void healthy_runs_rarely_get_a_warning(G_GNUC_UNUSED void **state) {
    assert_in_range(count_false_alarms(false), 0, HEALTHY_RUNS / 100);
}

static void weak_faults_are_found(G_GNUC_UNUSED void **state) {
    for (Fault fault = FAULT_PERIODIC; fault < FAULT_KINDS; fault++)
        assert_in_range(count_found(fault, WEAKEST[fault]), 95, TRIALS);
}

static void a_clear_fault_is_one_finding_with_its_cost(G_GNUC_UNUSED void **state) {
    for (Fault fault = FAULT_PERIODIC; fault < FAULT_GPU_IDLE; fault++) {
        Scenario scenario = scenario_faulty(7, fault, 0.6);
        g_autoptr(Run) run = simulate(&scenario);
        g_autoptr(Diagnosis) diagnosis = diagnose(run);
        const Pattern *worst = diagnosis->patterns->pdata[0];
        assert_int_equal(worst->kind, fault_pattern(fault));
        assert_near(worst->figures.lost_seconds, 60, 6);
        assert_true(diagnosis->patterns->len == 1 || !pattern_warns(diagnosis->patterns->pdata[1]));
    }
}

static void assert_budget_as_simulated(Scenario scenario) {
    scenario.validates = scenario.fault != FAULT_BOUNDARY; /* no log could tell the two apart */
    Truth truth;
    g_autoptr(Run) run = simulate_with_truth(&scenario, &truth);
    g_autoptr(Diagnosis) diagnosis = diagnose(run);
    const Amount *budget = diagnosis->budget;
    double lost = 0;
    for (guint p = 0; p < diagnosis->patterns->len; p++)
        lost += ((Pattern *)diagnosis->patterns->pdata[p])->figures.lost_seconds;
    double wall = truth.healthy + truth.warm_up + truth.validation + truth.fault;
    double tolerance = 0.02 * wall; /* the noise of the steps blurs the larger parts */
    assert_near(diagnosis->summary.wall_seconds, wall, 0.01);
    assert_near(budget[PART_HEALTHY].seconds, truth.healthy, tolerance);
    assert_near(budget[PART_STARTUP].seconds, truth.warm_up, tolerance);
    assert_near(budget[PART_EVALUATION].seconds, truth.validation, tolerance);
    assert_near(budget[PART_UNACCOUNTED].seconds, 0, tolerance);
    assert_near(lost, truth.fault, tolerance);
}

static void the_budget_has_each_part_as_simulated(G_GNUC_UNUSED void **state) {
    for (Fault fault = FAULT_NONE; fault < FAULT_GPU_IDLE; fault++) {
        for (guint32 seed = 1; seed <= 5; seed++)
            assert_budget_as_simulated(scenario_faulty(seed, fault, 0.5));
    }
}

static void assert_same_findings(Scenario scenario, double factor, int offset) {
    g_autoptr(Run) run = simulate(&scenario);
    scenario.scale *= factor;
    scenario.first_step += offset;
    g_autoptr(Run) moved_run = simulate(&scenario);
    g_autoptr(Diagnosis) plain = diagnose(run);
    g_autoptr(Diagnosis) moved = diagnose(moved_run);
    assert_int_equal(plain->patterns->len, moved->patterns->len);
    for (guint p = 0; p < plain->patterns->len; p++) {
        const Pattern *a = plain->patterns->pdata[p];
        const Pattern *b = moved->patterns->pdata[p];
        assert_int_equal(a->kind, b->kind);
        assert_near(b->share, a->share, 1e-3);
        assert_near(b->figures.first_step, a->figures.first_step + offset, 0);
    }
}

static void findings_ignore_the_time_scale_and_the_step_offset(G_GNUC_UNUSED void **state) {
    for (Fault fault = FAULT_NONE; fault < FAULT_GPU_IDLE; fault++) {
        for (LogStyle style = 0; style < LOG_STYLES; style++) {
            Scenario scenario = scenario_faulty(11, fault, 0.5);
            scenario.style = style;
            assert_same_findings(scenario, 0.003, 0);
            assert_same_findings(scenario, 700, 1234567);
        }
    }
}

static int measure(void) {
    printf("healthy runs with a warning: %d of %d\n", count_false_alarms(true), HEALTHY_RUNS);
    printf("healthy runs too uneven to call steady: %d of %d\n", count_doubted(), HEALTHY_RUNS);
    for (Fault fault = FAULT_PERIODIC; fault < FAULT_KINDS; fault++) {
        int percent = 1;
        while (percent < 100 && count_found(fault, percent / 100.0) < 95)
            percent++;
        printf("%-13s found in 95%% of runs from +%d%%\n", PATTERN_TABLE[fault_pattern(fault)].name,
               percent);
    }
    return 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(healthy_runs_rarely_get_a_warning),
        cmocka_unit_test(weak_faults_are_found),
        cmocka_unit_test(a_clear_fault_is_one_finding_with_its_cost),
        cmocka_unit_test(the_budget_has_each_part_as_simulated),
        cmocka_unit_test(findings_ignore_the_time_scale_and_the_step_offset),
    };
    return argc > 1 && g_str_equal(argv[1], "--measure")
               ? measure()
               : cmocka_run_group_tests(tests, NULL, NULL);
}
