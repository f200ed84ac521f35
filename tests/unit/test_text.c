/* Numbers, timestamps, units and templates. */
#include "parsers/text/clock.h"
#include "parsers/text/number.h"
#include "rules/mustache.h"
#include "rules/units.h"
#include "tests/unit/support.h"
#include "tests/unit/testing.h"

static void numbers_keep_their_last_digit(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *text;
        CommaRole comma;
        double value, quantum;
    } cases[] = {
        {"0.250", COMMA_IS_DECIMAL, 0.25, 0.001},
        {"0,25", COMMA_GROUPS_THOUSANDS, 0.25, 0.01},
        {"5,500", COMMA_GROUPS_THOUSANDS, 5500, 1},
        {"5,500", COMMA_IS_DECIMAL, 5.5, 0.001},
        {"1,234.5", COMMA_IS_DECIMAL, 1234.5, 0.1},
        {"1.234,5", COMMA_IS_DECIMAL, 1234.5, 0.1},
        {"1.23k", COMMA_IS_DECIMAL, 1230, 10},
        {"2.5e-03", COMMA_IS_DECIMAL, 0.0025, 0.0001},
        {"27:46:40", COMMA_IS_DECIMAL, 100000, 1},
        {"1m 30s", COMMA_IS_DECIMAL, 90, 1},
        {"145us", COMMA_IS_DECIMAL, 145e-6, 1e-6},
        {"1 day, 0:00:02", COMMA_IS_DECIMAL, 86402, 1},
        {"1.234", ANY_MARK_GROUPS_THOUSANDS, 1234, 1},
        {"24'564", ANY_MARK_GROUPS_THOUSANDS, 24564, 1},
    };
    Number number;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(number_parse(span_of(cases[i].text), cases[i].comma, &number));
        assert_near(number.value, cases[i].value, 1e-9);
        assert_near(number.quantum, cases[i].quantum, 1e-9);
    }
    assert_false(number_parse(span_of("nan"), COMMA_IS_DECIMAL, &number));
}

static void dates_in_any_spelling_agree(G_GNUC_UNUSED void **state) {
    static const char *const spellings[] = {
        "2026-03-14 21:05:09",  "[2026-03-14T21:05:09Z]", "2026/03/14 21:05:09.000",
        "14.03.2026 21:05:09",  "3/14/2026 9:05:09 PM",   "Sat Mar 14 21:05:09 UTC 2026",
        "20260314    21:05:09", "14-Mar-26 21:05:09",     "March 14, 2026 21:05:09"};
    Stamp stamp;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        assert_true(stamp_find(span_of(spellings[i]), &stamp));
        assert_near(clock_read(&(Clock){0}, &stamp), 1773522309, 1e-6);
    }
}

static void a_labelled_length_is_no_timestamp(void **state) {
    g_autoptr(Matcher) matcher = matcher_new();
    Lexicon lexicon = {((const Knowledge *)*state)->catalog, matcher};
    Stamp stamp;
    assert_false(lexicon_stamp(lexicon, span_of("iter 5 eta: 17:21:16 loss 0.3"), &stamp));
    assert_true(
        lexicon_stamp(lexicon, span_of("iter 5 eta: 17:21:16, now it is at 10:00:01"), &stamp));
    assert_near(stamp.time_of_day, 36001, 0);
}

static void clocks_run_on_across_midnight(G_GNUC_UNUSED void **state) {
    static const char *const pairs[][2] = {{"23:59:59", "00:00:01"},
                                           {"I1231 23:59:59.0", "I0101 00:00:01.0"},
                                           {"02/28 23:59:59", "03/01 00:00:01"},
                                           {"04/03/2026 23:59:59", "05/03/2026 00:00:01"},
                                           {"03.05.21 23:59:59", "03.06.21 00:00:01"},
                                           {"03.12.21 23:59:59", "03.13.21 00:00:01"},
                                           {"12:59:59", "01:00:01"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        Clock clock = {0};
        Stamp stamps[2];
        assert_true(stamp_find(span_of(pairs[i][0]), &stamps[0]) &&
                    stamp_find(span_of(pairs[i][1]), &stamps[1]));
        double before = clock_read(&clock, &stamps[0]);
        assert_near(clock_read(&clock, &stamps[1]) - before, 2, 1e-6);
    }
}

static void figures_read_as_people_say_them(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *unit;
        double value;
        const char *text;
    } cases[] = {
        {"time", 0.0456, "46 ms"},       {"time", 1.44, "1.4 s"},        {"time", 59.7, "1 min"},
        {"time", 3725, "1 h 2 min"},     {"percent", 0.004, "under 1%"}, {"times", 1.094, "1.09x"},
        {"count", 1234567, "1,234,567"}, {"ordinal", 12, "12th"},        {"ordinal", 22, "22nd"},
        {"rate", 460800, "450 KiB/s"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = units_format(cases[i].unit, cases[i].value);
        assert_string_equal(text, cases[i].text);
    }
}

static void templates_write_strings_as_code(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"{{name}}", "`` a`|b ``"},
        {"{{name:cell}}", "`` a`\\|b ``"},
        {"{{#list}}{{.}},{{/list}}", "1,2,"},
        {"{{?list}}once{{/}}", "once"},
        {"{{^missing}}no{{/}}{{#zero}}yes{{/}}", "no"},
        {"{{#zero=0}}is{{/}}", "is"},
        {"a\n{{#missing}}x{{/}}\nb", "a\nb"},
    };
    json_auto_t *scope = json_pack("{s:s, s:[i, i], s:i}", "name", "a`|b", "list", 1, 2, "zero", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(mustache_check(cases[i][0], 1, NULL));
        g_autofree char *text = mustache_render(cases[i][0], (const json_t *[]){scope}, 1, NULL);
        assert_string_equal(text, cases[i][1]);
    }
    assert_false(mustache_check("{{#a}}{{/b}}", 1, NULL));
    assert_false(mustache_check("{{a:furlongs}}", 1, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_keep_their_last_digit),
                                       cmocka_unit_test(dates_in_any_spelling_agree),
                                       cmocka_unit_test(a_labelled_length_is_no_timestamp),
                                       cmocka_unit_test(clocks_run_on_across_midnight),
                                       cmocka_unit_test(figures_read_as_people_say_them),
                                       cmocka_unit_test(templates_write_strings_as_code)};
    return cmocka_run_group_tests(tests, load_knowledge, free_knowledge);
}
