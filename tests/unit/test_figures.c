/* The tables of figures and patterns, and docs/figures.md, which --write makes from them. */
#include "analyzer/detect/pattern.h"
#include "tests/unit/testing.h"

static const char PAGE[] = "docs/figures.md";
static const char GENERATED[] = "<!-- `make figures` writes the rest of this page. -->\n";

static void append_figures(GString *page, const char *heading, FigureOwner owner) {
    static const char *const kinds[] = {
        [KIND_REAL] = "real", [KIND_COUNT] = "count", [KIND_FLAG] = "flag", [KIND_TEXT] = "text"};
    g_string_append_printf(page, "\n## %s\n\n| Figure | Kind | Unit | Meaning |\n", heading);
    g_string_append(page, "| --- | --- | --- | --- |\n");
    for (Figure figure = 0; figure < FIGURES_DECLARED; figure++) {
        const FigureInfo *info = &FIGURE_TABLE[figure];
        if (info->owner == owner || (info->owner == OF_BOTH && owner != OF_REPORT))
            g_string_append_printf(page, "| `%s` | %s | %s | %s |\n", info->name, kinds[info->kind],
                                   info->unit, info->meaning);
    }
}

/* The page's own introduction, and then the tables. */
static char *page_from_tables(const char *current) {
    const char *generated = strstr(current, GENERATED);
    GString *page = g_string_new_len(current, generated ? generated - current : -1);
    g_string_append(page, GENERATED);
    g_string_append(page, "\n## Patterns\n\n| Pattern | Meaning |\n| --- | --- |\n");
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++)
        g_string_append_printf(page, "| `%s` | %s |\n", PATTERN_TABLE[kind].name,
                               PATTERN_TABLE[kind].meaning);
    append_figures(page, "Of a pattern", OF_PATTERN);
    append_figures(page, "Of a run", OF_RUN);
    append_figures(page, "Of a run, in reports only", OF_REPORT);
    return g_string_free(page, FALSE);
}

static void the_manual_has_the_tables(G_GNUC_UNUSED void **state) {
    g_autofree char *current = NULL;
    assert_true(g_file_get_contents(PAGE, &current, NULL, NULL));
    g_autofree char *wanted = page_from_tables(current);
    if (!g_str_equal(current, wanted))
        fail_msg("%s is out of date: run `make figures`", PAGE);
}

static void names_are_looked_up_whole(G_GNUC_UNUSED void **state) {
    assert_ptr_equal(figure_named("wait_seconds"), &FIGURE_TABLE[FIGURE_wait_seconds]);
    assert_null(figure_named("wait"));
    assert_null(pattern_named("gpu"));
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++)
        assert_ptr_equal(pattern_named(PATTERN_TABLE[kind].name), &PATTERN_TABLE[kind]);
}

static void only_known_figures_are_written(G_GNUC_UNUSED void **state) {
    Figures figures = figures_unknown();
    figures.lost_seconds = 0;
    figures.count = 2.6;
    figures.hang = true;
    figures.announced = "checkpoint";
    figures.ratio = INFINITY;
    figures.steps = 1e30;
    json_auto_t *written = figures_to_json(&figures);
    json_auto_t *wanted = json_pack("{s:f, s:i, s:b, s:s}", "lost_seconds", 0.0, "count", 3, "hang",
                                    true, "announced", "checkpoint");
    assert_true(json_equal(written, wanted));
}

static int write_page(void) {
    g_autofree char *current = NULL;
    g_autofree char *wanted =
        g_file_get_contents(PAGE, &current, NULL, NULL) ? page_from_tables(current) : NULL;
    return wanted && g_file_set_contents(PAGE, wanted, -1, NULL) ? 0 : 1;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_has_the_tables),
        cmocka_unit_test(names_are_looked_up_whole),
        cmocka_unit_test(only_known_figures_are_written),
    };
    return argc > 1 && g_str_equal(argv[1], "--write") ? write_page()
                                                       : cmocka_run_group_tests(tests, NULL, NULL);
}
