/* A report says no more than its reading supports. Simulated runs go through the store and out. */
#include "analyzer/cli/workspace.h"
#include "analyzer/report/writers.h"
#include "analyzer/store/load.h"
#include "tests/unit/simulation.h"
#include "tests/unit/testing.h"

#define A_TIME "\\d (?:ms|s|min|h)\\b"

typedef struct {
    Options options;
    Workspace *workspace;
} Bench;

static int set_up(void **state) {
    Bench *bench = *state = g_new(Bench, 1);
    bench->options = (Options){.workers = -1, .threads = 1};
    bench->workspace = workspace_new(&bench->options, NULL);
    bench->workspace->scanner.saver.keep_details = true;
    return !workspace_open_store(bench->workspace, STORE_CREATE, NULL);
}

static int tear_down(void **state) {
    workspace_free(((Bench *)*state)->workspace);
    g_free(*state);
    return 0;
}

static Run *simulated_run(Fault fault) {
    Scenario scenario = scenario_faulty(1, fault, 0.4);
    scenario.scale = 0.5;
    Run *run = simulate(&scenario);
    RunSource source = {.path = g_strdup("simulated.log"),
                        .origin = g_strdup("/simulated.log"),
                        .format = g_strdup("inferred"),
                        .assumed = g_strdup("`t` times a step"),
                        .role = "log"};
    g_array_append_val(run->sources, source);
    run->timeline->trust = TRUST_CONFIRMED;
    return run;
}

static Run *throughput_run(Fault fault, float usual) {
    Run *run = simulated_run(fault);
    run->timeline->basis = BASIS_THROUGHPUT;
    run->timeline->throughput_unit = "tokens/s";
    for (guint i = 0; i < run->timeline->steps->len; i++) {
        Interval *interval = &g_array_index(run->timeline->steps, Interval, i);
        interval->seconds /= 0.5F * usual;
        interval->resolution = 0;
        interval->clock = interval->timer = interval->data_seconds = NAN;
    }
    return run;
}

/* Takes the run. */
static void keep(Bench *bench, int64_t id, Run *run) {
    g_autoptr(Diagnosis) diagnosis = diagnose(run);
    assert_true(save_run(&bench->workspace->scanner.saver, id, run, diagnosis, NULL));
    run_free(run);
}

/* Of the runs with the first `count` ids, on one line. */
static char *written(Bench *bench, GString *(*write)(Report *), int64_t count, bool compares) {
    const Workspace *workspace = bench->workspace;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (int64_t id = 1; id <= count; id++)
        g_array_append_val(ids, id);
    json_auto_t *skipped = json_array();
    g_autoptr(Report) report = report_new(&(ReportRequest){.store = workspace->scanner.saver.store,
                                                           .templates = workspace->templates,
                                                           .catalog = workspace->knowledge->catalog,
                                                           .ids = ids,
                                                           .skipped = skipped,
                                                           .compares = compares});
    GString *text = write(report);
    return g_strdelimit(g_string_free(text, FALSE), "\n", ' ');
}

static void check(const char *text, const char *present, const char *absent) {
    if (!g_regex_match_simple(present, text, 0, 0))
        fail_msg("no /%s/ in: %s", present, text);
    if (absent && g_regex_match_simple(absent, text, 0, 0))
        fail_msg("/%s/ in: %s", absent, text);
}

static void expect(Bench *bench, GString *(*write)(Report *), const char *present,
                   const char *absent) {
    g_autofree char *text = written(bench, write, 1, false);
    check(text, present, absent);
}

static void a_guess_is_said_first(void **state) {
    Run *run = simulated_run(FAULT_PERIODIC);
    run->timeline->trust = TRUST_GUESSED;
    keep(*state, 1, run);
    keep(*state, 2, simulated_run(FAULT_NONE));
    expect(*state, write_markdown, "^[^*]*\\*\\*This reading is a guess:\\*\\* `t` times a step",
           NULL);
    g_autofree char *overview = written(*state, write_markdown, 2, false);
    check(overview, "s\\? \\|.* s \\|.*A `\\?` marks.*A second clock in the log confirms", NULL);
}

static void an_unsure_reading_has_shares_and_no_totals(void **state) {
    Run *run = simulated_run(FAULT_SHIFT);
    run->timeline->trust = TRUST_GUESSED;
    run->timeline->totals_unsure = true;
    keep(*state, 1, run);
    expect(*state, write_markdown, "About \\d+% of the run was lost.*\\| +\\d+% \\|", "\\d min");
    expect(*state, write_json, "\"step_seconds\": 0.*\"lost_share\": 0.[23]",
           "\"(?:wall_|lost_|epoch_|from_)?seconds\": \\d");
    expect(*state, write_html, "class=\"band\".*>100%</span>", "left:[^>]*>\\d+ min");
}

static void a_throughput_has_no_seconds(void **state) {
    const Fault faults[] = {FAULT_NONE,  FAULT_PERIODIC, FAULT_RAMP, FAULT_DRIFT,
                            FAULT_SHIFT, FAULT_BOUNDARY, FAULT_STALL};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        keep(*state, 1, throughput_run(faults[i], 52000));
        expect(*state, write_markdown, "5[123],\\d00", A_TIME);
        expect(*state, write_html, "Throughput in tokens/s", "[> ][\\d.]*" A_TIME);
        expect(*state, write_json, faults[i] ? "\"slow\"" : "\"steady\"",
               "(?:seconds|pace|per_step)\": \\d");
        expect(*state, write_csv, ",1,, ", "\\.");
    }
    Store *store = ((Bench *)*state)->workspace->scanner.saver.store;
    assert_int_equal(store_run(store, "SELECT count(seconds) FROM steps WHERE run_id = 1", ""), 0);
    assert_near((double)store_run(store, "SELECT avg(throughput) FROM steps WHERE run_id = 1", ""),
                52000, 1000);
}

static void throughputs_are_compared_only_with_their_like(void **state) {
    keep(*state, 1, throughput_run(FAULT_NONE, 52000));
    keep(*state, 2, throughput_run(FAULT_NONE, 26000));
    g_autofree char *alike = written(*state, write_markdown, 2, true);
    check(alike, "2x slower.*from \\*\\*5[12],\\d00 to 2[56],\\d00 tokens/s", A_TIME);
    keep(*state, 2, simulated_run(FAULT_NONE));
    g_autofree char *unlike = written(*state, write_html, 2, true);
    check(unlike, "cannot be compared", "<svg");
}

static void a_partial_or_smooth_reading_is_never_steady(void **state) {
    const struct {
        uint32_t unused_lines;
        Basis basis;
        const char *says;
    } cases[] = {{100, BASIS_TIMER, ": steady.*Ruled out:\\*\\* regular spikes"},
                 {300, BASIS_TIMER, "too little to tell.*300 more lines"},
                 {0, BASIS_ETA,
                  "too little to tell.*time left.*Not checked:\\*\\* regular spikes, slowing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Run *run = simulated_run(FAULT_NONE);
        run->timeline->unused_lines = cases[i].unused_lines;
        run->timeline->basis = cases[i].basis;
        keep(*state, 1, run);
        expect(*state, write_markdown, cases[i].says, NULL);
    }
}

static void only_a_step_is_called_a_step(void **state) {
    for (Unit unit = UNIT_EPOCH; unit < UNIT_COUNT; unit++) {
        Run *run = simulated_run(FAULT_SHIFT);
        run->timeline->unit = unit;
        keep(*state, 1, run);
        g_autofree char *named =
            g_strdup_printf("\"unit\": \"%s\", +\"step_seconds\": null", unit_name(unit));
        expect(*state, write_json, named, NULL);
        expect(*state, write_markdown, "each takes", "steps? \\d|[Tt]he steps?\\b(?! timer)");
    }
}

static void validation_is_no_part_of_the_usual_step(G_GNUC_UNUSED void **state) {
    g_autoptr(Run) run = simulated_run(FAULT_NONE);
    for (guint i = 0; i < run->timeline->steps->len; i++) {
        Interval *interval = &g_array_index(run->timeline->steps, Interval, i);
        interval->record = 2 * i + 2;
        if (i % 3 > 0) {
            interval->seconds += 1;
            g_array_append_vals(run->timeline->marks,
                                &(Mark){.name = "evaluation", .record = 2 * i + 1}, 1);
        }
    }
    g_autoptr(Diagnosis) diagnosis = diagnose(run);
    assert_near(diagnosis->summary.step_seconds, 0.5, 0.01);
}

static void a_stored_reading_comes_back_whole(void **state) {
    Bench *bench = *state;
    Run *run = simulated_run(FAULT_NONE);
    run->timeline->unit = UNIT_EPOCH;
    run->timeline->epoch_length = 10;
    run->timeline->unused_lines = 3;
    run->timeline->totals_unsure = true;
    run->timeline->part_seconds[STEP_FORWARD] = 0.01;
    run->timeline->part_seconds[STEP_COMMUNICATION] = 0.02;
    keep(bench, 1, run);
    expect(bench, write_markdown, "\\(50 ms a step\\).*10 ms in forward, 20 ms in communication\\.",
           NULL);
    g_autofree char *fresh = written(bench, write_markdown, 1, false);
    keep(bench, 1, load_run(bench->workspace->scanner.saver.store, 1));
    g_autofree char *again = written(bench, write_markdown, 1, false);
    assert_string_equal(fresh, again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guess_is_said_first),
        cmocka_unit_test(an_unsure_reading_has_shares_and_no_totals),
        cmocka_unit_test(a_throughput_has_no_seconds),
        cmocka_unit_test(throughputs_are_compared_only_with_their_like),
        cmocka_unit_test(a_partial_or_smooth_reading_is_never_steady),
        cmocka_unit_test(only_a_step_is_called_a_step),
        cmocka_unit_test(validation_is_no_part_of_the_usual_step),
        cmocka_unit_test(a_stored_reading_comes_back_whole)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
