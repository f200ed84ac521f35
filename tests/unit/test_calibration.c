/* False alarms, sensitivity and invariance, by seeded simulation. With --measure it prints the
 * figures that docs/diagnoses.md gives. */
#include "tests/unit/simulation.h"
#include "tests/unit/testing.h"

#include <stdio.h>

enum {
    HEALTHY_RUNS = 2000,
    TRIALS = 100
};

/* The weakest strength that is found in 95 of 100 runs, as last measured, in Fault's order. */
static const double WEAKEST[FAULT_KINDS] = {0,    0.05, 0.14, 0.14, 0.09, 0.02, 0.02,
                                            0.18, 0.43, 0.22, 0.24, 0.05, 0.09, 0.03};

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

static int count_found(Fault fault, double strength) {
    int found = 0;
    for (guint32 seed = 1; seed <= TRIALS; seed++) {
        Scenario scenario = scenario_faulty(seed, fault, strength);
        g_autoptr(Run) run = simulate(&scenario);
        g_autoptr(Diagnosis) diagnosis = diagnose(run);
        found += patterns_find(diagnosis->patterns, fault_pattern(fault)) != NULL;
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

static void the_budget_adds_up_to_the_time_in_the_log(G_GNUC_UNUSED void **state) {
    for (Fault fault = FAULT_NONE; fault < FAULT_GPU_IDLE; fault++) {
        Scenario scenario = scenario_faulty(3, fault, 0.5);
        scenario.validates = true;
        g_autoptr(Run) run = simulate(&scenario);
        g_autoptr(Diagnosis) diagnosis = diagnose(run);
        double sum = 0;
        for (BudgetPart part = 0; part < PART_COUNT; part++)
            sum += diagnosis->budget[part].seconds;
        for (guint p = 0; p < diagnosis->patterns->len; p++)
            sum += account_total(&((Pattern *)diagnosis->patterns->pdata[p])->lost);
        assert_near(sum, intervals_total_seconds(run->timeline->steps), 0.01);
        assert_near(sum, diagnosis->summary.wall_seconds, 0.01);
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
        cmocka_unit_test(the_budget_adds_up_to_the_time_in_the_log),
        cmocka_unit_test(findings_ignore_the_time_scale_and_the_step_offset),
    };
    return argc > 1 && g_str_equal(argv[1], "--measure")
               ? measure()
               : cmocka_run_group_tests(tests, NULL, NULL);
}
