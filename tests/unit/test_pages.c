/* Runs the test cases that every built-in page carries. */
#include "analyzer/base/assets.h"
#include "analyzer/pages/rule_page.h"
#include "analyzer/store/store.h"
#include "rules/engine.h"
#include "tests/unit/support.h"
#include "tests/unit/testing.h"

/* `expected` is "step=3 last=0.5". */
static void check_sample(const Format *format, const char *line, const char *expected) {
    g_autoptr(Matcher) matcher = matcher_new();
    Reading reading;
    Match match;
    if (!format_match(format, matcher, span_of(line), &reading, &match))
        fail_msg("%s does not match: %s", format->name, line);
    g_auto(GStrv) words = g_strsplit_set(expected, " =", -1);
    for (char **word = words; word[0] && word[1]; word += 2) {
        Field field = 0;
        while (field < FIELD_COUNT && !g_str_equal(field_name(field), word[0]))
            field++;
        assert_near(reading_get(&reading, field), g_ascii_strtod(word[1], NULL), 1e-6);
    }
}

static void every_format_reads_its_samples(void **state) {
    const Knowledge *knowledge = *state;
    guint next = 0;
    for (guint p = 0; p < knowledge->format_pages->len; p++) {
        const Page *page = knowledge->format_pages->pdata[p];
        if (!page_find(page->blocks, "pattern"))
            continue;
        const Format *format = knowledge->catalog->formats->pdata[next++];
        g_auto(GStrv) lines = g_strsplit(page_find(page->blocks, "sample")->text, "\n", -1);
        assert_true(g_strv_length(lines) >= 2);
        for (char **line = lines; line[0] && line[1]; line += 2)
            check_sample(format, line[0], line[1] + strlen("=> "));
    }
    assert_true(next > 20);
}

/* `test` is a pattern's name and its figures as JSON, with any facts under "facts". */
static bool rule_wins(const Knowledge *knowledge, const char *rule, const char *test) {
    g_auto(GStrv) parts = g_strsplit(test, " ", 2);
    g_autoptr(Store) store = store_open(NULL, STORE_CREATE, NULL);
    store_run(store,
              g_str_equal(parts[0], "run")
                  ? "INSERT INTO run VALUES (1, ?, '', '', NULL, NULL, '', 0, 0, 0, 0, 0, 0, 0, "
                    "json(?), NULL, NULL, NULL, NULL)"
                  : "INSERT INTO pattern VALUES (1, 1, ?, 0.5, json(?), NULL)",
              "ss", parts[0], parts[1]);
    store_run(store, "INSERT INTO fact SELECT 1, key, value, 1 FROM json_each(?, '$.facts')", "s",
              parts[1]);
    g_autoptr(Engine) engine = engine_new(store_connection(store), knowledge->book);
    g_autoptr(GError) error = NULL;
    json_auto_t *findings =
        store_ok(store, &error) ? engine_judge(engine, 1, (Supplier){0}, &error) : NULL;
    if (error)
        fail_msg("%s: %s", rule, error->message);
    return g_strcmp0(json_string_value(json_object_get(json_array_get(findings, 0), "rule")),
                     rule) == 0;
}

static void check_cases(const Knowledge *knowledge, const Page *page, const char *block,
                        bool fires) {
    g_auto(GStrv) tests = g_strsplit(page_find(page->blocks, block)->text, "\n", -1);
    assert_non_null(tests[0]);
    for (char **test = tests; *test; test++) {
        if (rule_wins(knowledge, page->name, *test) != fires)
            fail_msg("%s, under '%s': %s", page->name, block, *test);
    }
}

static void every_rule_fires_and_keeps_quiet(void **state) {
    const Knowledge *knowledge = *state;
    g_autoptr(Matcher) matcher = matcher_new();
    for (guint p = 0; p < knowledge->rule_pages->len; p++) {
        const Page *page = knowledge->rule_pages->pdata[p];
        if (!page_find(page->blocks, "sql"))
            continue;
        check_cases(knowledge, page, "fires", true);
        check_cases(knowledge, page, "quiet", false);
        if (page_find(page->blocks, "line")) {
            g_autoptr(Regex) line = regex_new(page_find(page->blocks, "line")->text, NULL);
            assert_true(
                matcher_find(matcher, line, span_of(page_find(page->blocks, "sample")->text)));
        }
    }
}

static void note_table(void *tables, const char *table) {
    g_hash_table_add(tables, g_strdup(table));
}

/* Only real tables, or a caller would save every step for a rule that reads none. */
static void the_engine_asks_for_the_tables_that_a_rule_reads(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page = page_parse("mine.md",
                                      "# Mine\n\n- patterns: run\n\n```sql\n"
                                      "WITH one AS (SELECT 1)\n"
                                      "SELECT count(*) FROM one, events, json_each('[1]')\n```\n",
                                      NULL);
    RuleBook *book = rule_book_new();
    assert_true(rule_page_load(page, book, NULL, NULL));
    g_autoptr(Store) store = store_open(NULL, STORE_CREATE, NULL);
    Engine *engine = engine_new(store_connection(store), book);
    g_autoptr(GHashTable) tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_decref(engine_judge(engine, 1, (Supplier){note_table, tables}, NULL));
    assert_true(g_hash_table_contains(tables, "mark"));
    assert_int_equal(g_hash_table_size(tables), 1);
    engine_free(engine);
    rule_book_free(book);
}

static void every_asset_is_found(G_GNUC_UNUSED void **state) {
    for (const Asset *asset = ASSETS; asset->path; asset++)
        assert_ptr_equal(asset_text(asset->path), asset->text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_its_samples),
        cmocka_unit_test(every_rule_fires_and_keeps_quiet),
        cmocka_unit_test(the_engine_asks_for_the_tables_that_a_rule_reads),
        cmocka_unit_test(every_asset_is_found)};
    return cmocka_run_group_tests(tests, load_knowledge, free_knowledge);
}
